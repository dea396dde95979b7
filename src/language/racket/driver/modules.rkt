#lang racket/base
;; Fresh copies of compiled modules. Each copy of a set of files is declared in an imaginary
;; folder of its own, so that they find one another and share nothing with an earlier copy.

(require "libraries.rkt")

(provide install-loader!
         new-folder
         module-in
         exported-names)

;; From each imaginary folder in use to a function that gives the code of a file in it, or #f.
(define folders (make-hash))

(define root (build-path (car (explode-path (current-directory))) "fairmark-modules"))

(define (new-folder code-of)
  (define name (number->string (hash-count folders)))
  (hash-set! folders name code-of)
  (build-path root name))

;; `name` is relative, with / between its parts.
(define (module-in folder name)
  (apply build-path folder (regexp-split #rx"/" name)))

(define (exported-names path)
  (define-values (variables macros) (module->exports path))
  (for*/list ([phase (append variables macros)] #:when (eqv? (car phase) 0) [export (cdr phase)])
    (car export)))

(define (install-loader!)
  (define load-from-disk (current-load/use-compiled))
  (define depth (length (explode-path root)))
  (current-load/use-compiled
   (λ (path expected)
     (define parts (explode-path path))
     (define code-of
       (and (> (length parts) (add1 depth))
            (equal? (list-ref parts (sub1 depth)) (string->path "fairmark-modules"))
            (hash-ref folders (path->string (list-ref parts depth)) #f)))
     (cond [code-of
            (declare path (λ () (code-of (map path->string (list-tail parts (add1 depth))))))]
           [(stand-in-for path) => (λ (stand-in) (declare path (λ () (as-module stand-in))))]
           [else (refuse-display path)
                 (load-from-disk path expected)]))))

(define (as-module datum)
  (datum->syntax #f (cons #'module (cdr datum))))

;; The resolver also asks here when it looks for a submodule of a module that it already has.
(define (declare path get-code)
  (unless (module-declared? (make-resolved-module-path path) #f)
    (define-values (folder name _) (split-path path))
    (parameterize ([current-load-relative-directory folder])
      (eval (or (get-code) (error 'require "there is no file named ~a" name))))))
