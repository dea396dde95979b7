#lang racket/base
;; What is done about the libraries that a submission requires, on a machine with no display.

(require (for-syntax racket/base))

(provide image-library?
         image-name?
         racket-export
         stand-in-for
         watch-test-libraries!
         refuse-display)

;; Loading 2htdp/image takes longer than grading, and many files name it without using it.
(define (image-library? spec)
  (and (member spec '(2htdp/image
                      (lib "image.rkt" "teachpack" "2htdp")
                      (lib "image.ss" "teachpack" "2htdp")))
       #t))

;; A table of a library's names, made without loading it at run time.
(define-syntax (exports-of stx)
  (define library (cadr (syntax->datum stx)))
  (module-declared? library #t)
  (define-values (variables macros) (module->exports library))
  #`'#,(for*/hasheq ([phase (append variables macros)]
                     #:when (eqv? (car phase) 0)
                     [export (cdr phase)])
         (values (car export) (if (memq phase macros) 'macro 'variable))))

(define (image-name? name)
  (hash-has-key? (exports-of 2htdp/image) name))

;; 'macro, 'variable or #f.
(define (racket-export name)
  (hash-ref (exports-of racket) name #f))

(define (path-matches? pattern path)
  (regexp-match? pattern (regexp-replace* #rx"\\\\" (path->string path) "/")))

(define stand-ins '((#rx"/2htdp/universe[.]rkt$" . fairmark/universe)))

;; For a suite, which has a process to itself.
(define (watch-test-libraries!)
  (set! stand-ins
        (list* '(#rx"/rackunit/main[.]rkt$" . fairmark/rackunit)
               '(#rx"/rackunit/(text-ui|gui)[.]rkt$" . fairmark/rackunit-ui)
               stand-ins)))

;; A module to declare in place of the one at `path`, or #f.
(define (stand-in-for path)
  (for/first ([entry stand-ins] #:when (path-matches? (car entry) path))
    `(module stand-in '#%kernel
       (#%require ,(cdr entry))
       (#%provide (all-from ,(cdr entry))))))

(define (refuse-display path)
  (when (path-matches? #rx"/(racket/gui(/base)?|mred/mred|mred/private/wx/platform)[.]rkt$" path)
    (raise (exn:fail:unsupported "it needs a display" (current-continuation-marks)))))
