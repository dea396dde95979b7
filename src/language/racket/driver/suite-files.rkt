#lang racket/base
;; Reads a file of tests: its forms, with those of its test submodule, and the parts of its text
;; that a report may quote.

(require racket/list
         racket/string
         "assemble.rkt"
         "forms.rkt"
         "source.rkt"
         "submission.rkt"
         "tests.rkt")

(provide (struct-out suite-file)
         read-suite-file
         site-of
         quotable-parts
         inner?
         within?
         test-word?
         tester
         suite-file-words)

;; `name` is the rubric's or the student's, and `module` the one that it is declared by.
;; `submodules` are the forms whose bodies are among `forms`.
(struct suite-file (name module source forms submodules))

(define (read-suite-file file index)
  (define name (hash-ref file 'name))
  ;; One of the submission's files may have the same name.
  (define (read-with mend) (file->source file (format "suite ~a" name) mend))
  (define whole (read-with values))
  (define source (if (ormap unreadable? (source-items whole)) (read-with unwrapped) whole))
  (define all (append (teachpack-forms source) (source->forms source)))
  (define (of-kind kind)
    (filter (λ (this) (and (eq? (form-kind this) kind) (form-syntax this))) all))
  (define submodules
    (if (pair? (of-kind 'test-module))
        (of-kind 'test-module)
        (filter (tester all) (of-kind 'main-module))))
  (define inner (source->forms (with-items source (append-map submodule-items submodules))))
  (define outer (remq* (append (of-kind 'test-module) (of-kind 'main-module)) all))
  (suite-file name (format "fairmark-suite-~a.rkt" index) source
              (map plainly (append outer inner)) submodules))

;; One bracket out of place would cost a whole test submodule, so its forms are moved to the margin,
;; where the reader can go on after a broken one.
(define (unwrapped text)
  (regexp-replace* #px"(?m:^)[(]module[+]\\s+test\\b((?:[^\n]|\n(?![(]))*)"
                   text
                   (λ (_ body)
                     (define margin (regexp-match #px"\n[ \t]+[(]" body))
                     (if margin (without-closer (string-replace body (car margin) "\n(")) body))))

;; The submodule's own closing bracket would close a form that was left open.
(define (without-closer body)
  (define last-form (regexp-replace* #rx";[^\n]*" (last (string-split body "\n(")) ""))
  (define (tally bracket) (length (regexp-match* bracket last-form)))
  (if (> (tally #rx"[)]") (add1 (tally #rx"[(]")))
      (regexp-replace #px"[)]((?:\\s|;[^\n]*)*)$" body "\\1")
      body))

(define (with-items file items)
  (struct-copy source file [items items]))

;; Any submodule is run as `module+` would be, so a language of its own becomes a library.
(define (submodule-items this)
  (define stx (form-syntax this))
  (syntax-case stx ()
    [(head _ language . _)
     (and (not (eq? (syntax-e #'head) 'module+)) (syntax-e #'language))
     (cons (datum->syntax #f (list 'require #'language) stx) (submodule-body this))]
    [_ (submodule-body this)]))

;; These forms would look for a file where the tests were written, which is not where they run.
(define (plainly this)
  (define stx (form-syntax this))
  (define (as datum) (car (forms-of (datum->syntax #f datum stx))))
  (define (only file names) (as `(require (only-in ,file ,@names))))
  (syntax-case* (or stx #'#f)
    (include load require/expose define-var mirror-macro from define-runtime-path)
    (λ (one other) (eq? (syntax-e one) (syntax-e other)))
    [(require/expose file (name ...))
     (string? (syntax-e #'file))
     (only #'file (syntax->list #'(name ...)))]
    [(include file) (string? (syntax-e #'file)) (as `(require ,#'file))]
    [(load file) (string? (syntax-e #'file)) (as `(require ,#'file))]
    [(define-var name from file) (only #'file (list #'name))]
    [(define-var name) (only "submission.rkt" (list #'name))]
    [(mirror-macro name from file) (only #'file (list #'name))]
    [(define-runtime-path name path) (as `(define ,#'name (path->complete-path ,#'path)))]
    [_ this]))

(define (inner? file this)
  (for/or ([submodule (if (form-syntax this) (suite-file-submodules file) '())])
    (within? (form-syntax this) (form-syntax submodule))))

(define (within? inner outer)
  (and (equal? (syntax-source inner) (syntax-source outer))
       (< -1 (- (syntax-position inner) (syntax-position outer)) (syntax-span outer))))

(define (test-word? name)
  (regexp-match? #rx"^(check|test|fail)($|-)|^run-tests?$|-(suite|check)$" (symbol->string name)))

;; Tells whether one of these forms is a test, or may come to one.
(define (tester forms)
  (define reached (reach forms))
  (λ (this) (ormap test-word? (hash-keys (reached this)))))

(define (suite-file-words file)
  (remove-duplicates (append-map (compose1 symbols-in form-syntax) (suite-file-forms file)) eq?))

;; Tells a place in one of the suite's files from all others, and can be quoted in code.
(define (site-of stx)
  (cons (syntax-source stx) (syntax-position stx)))

;; For each site, the part that starts there and the part to quote for it: the check that it lies
;; in, or else the whole of what starts on its line.
(define (quotable-parts file)
  (define parts (make-hash))
  (define (check? stx)
    (define head (head-of stx))
    (and head
         (test-word? head)
         (not (regexp-match? #rx"case|begin|suite|^run-|^define" (symbol->string head)))))
  (define (visit! stx around)
    (define quoted
      (if (and around
               (not (check? stx))
               (or (check? around) (eqv? (syntax-line around) (syntax-line stx))))
          around
          stx))
    (hash-ref! parts (site-of stx) (cons stx quoted))
    (for ([part (or (syntax->list stx) '())])
      (visit! part quoted)))
  (for ([item (source-items (suite-file-source file))] #:when (syntax? item))
    (visit! item #f))
  parts)
