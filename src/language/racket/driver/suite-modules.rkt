#lang racket/base
;; Compiles a file of tests to two modules. The bridge is the file's language, with the submission's
;; names added. The other is the file itself, written in that language.

(require racket/list
         "assemble.rkt"
         "compile.rkt"
         "forms.rkt"
         "instrument.rkt"
         "macros.rkt"
         "source.rkt"
         "suite-files.rkt"
         "suite-macros.rkt"
         "suite-names.rkt"
         "test-run.rkt")

(provide bridge-name compile-bridge compile-suite-file)

(define (bridge-name file)
  (string-append "bridge-" (suite-file-module file)))

(define (as-module language body)
  (datum->syntax
   #f
   `(,#'module suite ,language
               (,#'fairmark:module-begin (,#'fairmark:require (only fairmark/suite-macros)) ,@body))))

;; A library or a definition shadows a module's language, so neither can clash with the bridge.
(define (compile-bridge file links)
  (define language (source-language (suite-file-source file)))
  (define taken
    (for/list ([(word found) (linking-taken links)])
      (list word (export-module found) (export-name found))))
  (define lacking (hash-map (linking-lacking links) list))
  (compile (as-module language (list `(,#'fairmark:bridge ,language ,taken ,lacking)))))

;; The forms, each with its defect if it has one, and the module's code. `solution` is #f unless the
;; tests are a student's, and then has the forms of the code that they test.
(define (compile-suite-file file links solution)
  (define source (suite-file-source file))
  (define (place-of stx)
    (and (equal? (syntax-source stx) (source-name source)) (syntax-position stx) (site-of stx)))
  (define-values (forms expanded)
    (expand-sound source
                  (remq* (linking-set-aside links) (suite-file-forms file))
                  (λ (forms) (assemble-tests file forms links solution))))
  (values forms (compile (instrument expanded place-of #f (and solution #t) #'reached!))))

(define (assemble-tests file forms links solution)
  (define source (suite-file-source file))
  (define symbols (append-map (compose1 symbols-in form-syntax) forms))
  (define wanted? (if solution (needed-by-tests forms solution) (λ (_) #t)))
  (define (translate this)
    (cond [(form-defect this) (broken-test file this)]
          [(unused-images? this symbols) '()]
          [else (for-suite this links wanted?)]))
  (define (scope inside?)
    (define (here? this) (eq? inside? (inner? file this)))
    (define own (filter here? forms))
    (append (insisted own (filter here? (linking-set-aside links)) file links inside?)
            (append-map translate own)
            (broken-definitions own (append-map form-names (filter-not form-defect forms)))))
  (as-module (bridge-name file)
             `(,@(picture-definitions source symbols)
               (,#'fairmark:begin-tests)
               ,@(scope #f)
               ,@(if (null? (suite-file-submodules file))
                     '()
                     `((,#'fairmark:submodule test #f (,#'fairmark:module-begin ,@(scope #t))))))))

(define (for-suite this links wanted?)
  (define stx (turn-by-turn (form-syntax this)))
  (define (headed head . parts) (list (datum->syntax #f (cons head parts) stx)))
  (define (fixture names)
    (headed #'fairmark:fixture (site-of stx) (and (wanted? this) #t) names (last (syntax->list stx))))
  (case (form-kind this)
    [(require)
     (define spec (cadr (syntax->list stx)))
     (define located ((linking-located links) (syntax->datum spec)))
     ;; A teaching language has no binding for `lib` or `file`, and the raw form needs none.
     (define head (if (module-path? located) #'fairmark:require #'fairmark:import))
     (if located (headed head (datum->syntax #f located spec)) '())]
    [(constant) (fixture (list (cadr (syntax->list stx))))]
    [(values) (fixture (cadr (syntax->list stx)))]
    [(function struct provide) (list stx)]
    [(test-module main-module) '()]
    [(expression) (if (wanted? this) (headed #'fairmark:form (site-of stx) stx) '())]
    [else (if (eq? (head-of stx) ':) '() (headed #'fairmark:form (site-of stx) (seeded stx)))]))

;; A turn of a loop of tests may fail before it comes to one, and the next is still to be taken.
(define (turn-by-turn stx)
  (define (rebuild like parts) (datum->syntax like parts like like))
  (define (with-turn like)
    (define-values (kept body) (split-at (syntax->list like) 2))
    (define words (flatten (map syntax->datum body)))
    (if (and (ormap (λ (word) (and (symbol? word) (test-word? word))) words)
             (not (ormap keyword? (map syntax-e body))))
        (rebuild like `(,@kept (,#'fairmark:turn ,(site-of like) ,@(map turn-by-turn body))))
        like))
  (define (long? part) (> (length (or (syntax->list part) '())) 2))
  (define parts (syntax->list stx))
  (case (and parts (head-of stx))
    [(for for*) (if (long? stx) (with-turn stx) stx)]
    [(for-each)
     (if (and (long? stx) (memq (head-of (cadr parts)) '(lambda λ)) (long? (cadr parts)))
         (rebuild stx (list* (car parts) (with-turn (cadr parts)) (cddr parts)))
         stx)]
    [(let let* begin define test-suite define-test-suite define/provide-test-suite run-tests exit)
     (rebuild stx (map turn-by-turn parts))]
    [else stx]))

;; The engine would take its seed from the clock.
(define (seeded stx)
  (syntax-case stx ()
    [(head actual expected)
     (eq? (syntax-e #'head) 'check-random)
     (let ([seed (λ (part) (list #'fairmark:seeded part))])
       (datum->syntax stx (list #'head (seed #'actual) (seed #'expected)) stx))]
    [_ stx]))

;; A student's file also holds trials of their program, and constants that no test looks at.
(define (needed-by-tests forms solution)
  (define tests? (tester forms))
  (define reached (reach (append solution forms)))
  (define (root? this)
    (case (form-kind this)
      [(test constant values declaration) (tests? this)]
      [(expression) (or (tests? this) (ormap mutator? (hash-keys (reached this))))]
      [else #f]))
  (define roots (filter root? forms))
  (define used (map reached roots))
  (λ (this)
    (or (memq this roots)
        (for*/or ([name (form-names this)] [names used]) (hash-ref names name #f)))))

;; Names that must be the submission's even if a library has them too: those whose own definitions
;; gave way, and those that a submodule requires over what its module does.
(define (insisted forms set-aside file links inside?)
  (define (submitted? this)
    (and (eq? (form-kind this) 'require)
         (form-syntax this)
         (not ((linking-located links) (cadr (syntax->datum (form-syntax this)))))))
  (define required
    (for/list ([(word found) (linking-taken links)]
               #:when (and inside? (export-public? found) (not (test-word? word))))
      word))
  (define names
    (append (append-map form-names set-aside) (if (ormap submitted? forms) required '())))
  (define bridged
    (filter (λ (name) (or (hash-ref (linking-taken links) name #f)
                          (hash-ref (linking-lacking links) name #f)))
            (remove-duplicates names eq?)))
  (if (null? bridged) '() (list `(,#'fairmark:insist ,(bridge-name file) ,@bridged))))

(define (defect-story cause)
  (format "Line ~a of the tests does not compile: ~a" (defect-line cause) (defect-message cause)))

(define (broken-test file this)
  (define cause (form-defect this))
  (if (memq (form-kind this) '(test test-module))
      (list `(,#'fairmark:broken-test ,(source-name (suite-file-source file))
                                      ,(defect-line cause)
                                      ,(defect-story cause)))
      '()))

(define (broken-definitions forms sound)
  (define broken
    (for*/list ([this (filter form-defect forms)] [name (remq* sound (form-names this))])
      (cons name (defect-story (form-defect this)))))
  (for/list ([entry (remove-duplicates broken eq? #:key car)])
    `(,#'fairmark:broken ,(car entry) (outcome "failed" message ,(cdr entry)))))
