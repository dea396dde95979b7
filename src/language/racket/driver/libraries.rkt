#lang racket/base
;; What is done about the libraries that a submission requires, on a machine with no display.

(require (for-syntax racket/base))

(provide image-library?
         image-name?
         stand-in-for
         refuse-display)

;; Loading 2htdp/image takes longer than grading, and many files name it without using it.
(define (image-library? spec)
  (and (member spec '(2htdp/image
                      (lib "image.rkt" "teachpack" "2htdp")
                      (lib "image.ss" "teachpack" "2htdp")))
       #t))

(define-syntax (image-exports stx)
  (module-declared? '2htdp/image #t)
  (define-values (variables macros) (module->exports '2htdp/image))
  #`'#,(for*/hasheq ([phase (append variables macros)] [export (cdr phase)])
         (values (car export) #t)))

(define (image-name? name)
  (hash-ref (image-exports) name #f))

(define (path-matches? pattern path)
  (regexp-match? pattern (regexp-replace* #rx"\\\\" (path->string path) "/")))

;; A module to declare in place of the one at `path`, or #f.
(define (stand-in-for path)
  (and (path-matches? #rx"/2htdp/universe[.]rkt$" path)
       '(module universe '#%kernel
          (#%require fairmark/universe)
          (#%provide (all-from fairmark/universe)))))

(define (refuse-display path)
  (when (path-matches? #rx"/(racket/gui(/base)?|mred/mred|mred/private/wx/platform)[.]rkt$" path)
    (raise (exn:fail:unsupported "it needs a display" (current-continuation-marks)))))
