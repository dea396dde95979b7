#lang racket/base
;; Puts a file's forms back together as a module: whole for a program, and for calls without the
;; tests and expressions that no definition needs.

(require racket/list
         "forms.rkt"
         "libraries.rkt"
         "macros.rkt"
         "source.rkt"
         "wxme.rkt")

(provide assemble
         teachpack-forms
         defect-fields
         unused-images?
         picture-definitions
         current-export-prefix)

;; If set, the module also exports each name that it defines, with this before it.
(define current-export-prefix (make-parameter #f))

(define (teachpack-forms file)
  (for/list ([teachpack (source-teachpacks file)])
    (form 'require '() (datum->syntax #f `(require ,teachpack)) #f)))

;; `mode` is 'program, 'calls, or 'library for a file that the other requires.
(define (assemble file forms mode)
  (define symbols (append-map (λ (this) (symbols-in (form-syntax this))) forms))
  (define whole? (or (eq? mode 'program) (source-foreign? file)))
  (define needed? (if (ormap mutator? symbols) (sets-up-state? forms) (λ (_) #f)))
  (define plain-structs?
    (and (memq (source-language file) '(lang/htdp-intermediate lang/htdp-intermediate-lambda))
         (not (memq 'signature symbols))
         ;; A plain struct cannot be matched, here or by a suite.
         (not (memq 'match symbols))
         (not (current-export-prefix))))
  ;; Such a file must keep its libraries under their own names.
  (define passes-on? (memq 'all-from-out symbols))
  (define (translate this)
    (cond [(and (not passes-on?) (unused-images? this symbols)) '()]
          [(and (not passes-on?) (requires? this (λ (spec) (eq? spec 'racket/random))))
           (list (datum->syntax #f '(require fairmark/random) (form-syntax this)))]
          [(eq? mode 'program) (if (eq? (form-kind this) 'test-module) '() (list (form-syntax this)))]
          [(own-definitions? file) (if (runs-code? this) '() (list (form-syntax this)))]
          [else (for-calls this needed? plain-structs?)]))
  (define pictures (picture-definitions file symbols))
  (define broken (stubs file forms))
  ;; R6RS allows nothing before its `import`.
  (define untouched? (and (own-definitions? file) (null? pictures) (null? broken)))
  (define body
    (append (if untouched? '() (list `(,#'fairmark:require (only fairmark/macros))))
            pictures
            ;; A program's forms run in order, so a stub must come before its use.
            (if (eq? mode 'program) broken '())
            (append-map translate (filter-not form-defect forms))
            (if (eq? mode 'program) '() broken)
            (if (and (eq? mode 'calls) (not (own-definitions? file))) (list (exposure forms)) '())
            (if (and (current-export-prefix) (not (own-definitions? file)))
                (list `(,#'fairmark:provide-all ,(current-export-prefix)))
                '())))
  (datum->syntax
   #f
   `(,#'module submission ,(source-language file)
               (,(if whole? '#%module-begin #'fairmark:module-begin) ,@body))))

(define (runs-code? this)
  (memq (form-kind this) '(test test-module main-module expression)))

(define (requires? this library?)
  (and (eq? (form-kind this) 'require) (library? (cadr (syntax->datum (form-syntax this))))))

(define (unused-images? this symbols)
  (and (requires? this image-library?) (not (ormap image-name? symbols))))

(define (for-calls this needed? plain-structs?)
  (define stx (form-syntax this))
  (define (headed head . parts) (datum->syntax #f (cons head parts) stx))
  (define (set-up expression) (headed #'fairmark:set-up (form-place this) expression))
  (define (lazily head)
    (cons (apply headed head (cdr (syntax->list stx)))
          (if (and (needed? this) (pair? (form-names this)))
              (list (set-up (car (form-names this))))
              '())))
  (case (form-kind this)
    [(constant) (lazily #'fairmark:constant)]
    [(values) (lazily #'fairmark:constants)]
    [(expression) (if (needed? this) (list (set-up stx)) '())]
    [(test test-module main-module) '()]
    [(struct) (list (if (and plain-structs? (well-formed-struct? (syntax->datum stx)))
                        (apply headed #'fairmark:struct (cdr (syntax->list stx)))
                        stx))]
    ;; DrRacket only logs a broken signature, so none can change a result.
    [else (if (eq? (head-of stx) ':) '() (list stx))]))

(define (well-formed-struct? datum)
  (and (= (length datum) 3)
       (eq? (car datum) 'define-struct)
       (symbol? (cadr datum))
       (list? (caddr datum))
       (andmap symbol? (caddr datum))))

;; The reply for a case that comes to use a broken form. `name` is what it defines, or #f.
(define (defect-fields file name cause)
  (define at (list (hasheq 'file (source-name file) 'line (or (defect-line cause) 1))))
  (if (eq? (defect-kind cause) 'undecided)
      (list 'outcome "blocked"
            'kind "undecided"
            'message (format "~a cannot be run: ~a" (or name (source-name file)) (defect-message cause))
            'at at)
      (list* 'outcome "compile-error"
             'message (defect-message cause)
             'at at
             (if name (list 'definition (symbol->string name)) '()))))

;; A name whose definition is broken stops only the cases that come to use it.
(define (stubs file forms)
  (define sound (append-map form-names (filter-not form-defect forms)))
  (define broken
    (for*/list ([this (reverse forms)] #:when (form-defect this)
                [name (remq* sound (form-names this))])
      (cons name (form-defect this))))
  (append
   (for/list ([entry (remove-duplicates broken eq? #:key car)])
     `(,#'fairmark:broken ,(car entry) ,(defect-fields file (car entry) (cdr entry))))
   (if (for/or ([this forms]) (and (form-defect this) (eq? (form-kind this) 'provide)))
       (for/list ([name (remove-duplicates (append-map form-names forms))]
                  #:unless (provided? name forms))
         `(,#'fairmark:provide ,name))
       '())))

(define (provided? name forms)
  (for/or ([this forms] #:when (and (eq? (form-kind this) 'provide) (not (form-defect this))))
    (memq name (symbols-in (form-syntax this)))))

(define (exposure forms)
  (define (offered-by this)
    (cond [(or (form-defect this) (memq (form-kind this) '(function constant values)))
           (form-names this)]
          [(constructor-of this) => (λ (names) (list (cadr names)))]
          [else '()]))
  `(,#'fairmark:expose ,@(remove-duplicates (append-map offered-by forms))))

(define (picture-definitions file symbols)
  (for/list ([name (remove-duplicates symbols)] #:when (picture-number name))
    `(,#'fairmark:constant ,name (,#'fairmark:picture ,(source-name file) ,(picture-number name)))))
