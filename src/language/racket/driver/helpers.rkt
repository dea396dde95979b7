#lang racket/base
;; The instructor's helper modules, which come compiled.

(require "modules.rkt"
         "names.rkt")

(provide instantiate-helpers)

(define compiled (make-hash))

(define (code-of folder name)
  (define path (build-path folder "compiled" (path-add-extension name #".zo")))
  (and (file-exists? path)
       (hash-ref! compiled path
                  (λ () (parameterize ([read-accept-compiled #t]) (call-with-input-file path read))))))

;; A thunk for the value of each name that fresh copies of the helpers provide.
(define (instantiate-helpers folder names)
  (define home (and (pair? names) (new-folder (λ (parts) (code-of folder (car (reverse parts)))))))
  (for*/hasheq ([name names]
                [path (in-value (module-in home name))]
                [export (exports-of path)])
    (values export (λ () (as-helper (dynamic-require path export))))))

(define (exports-of path)
  (call-helper dynamic-require path #f)
  (define-values (variables macros) (module->exports path))
  (for*/list ([phase (append variables macros)] #:when (eqv? (car phase) 0) [export (cdr phase)])
    (car export)))

(define (as-helper value)
  (if (procedure? value)
      (λ arguments (apply call-helper value arguments))
      value))
