#lang racket/base
;; The instructor's helper modules, which come compiled.

(require "modules.rkt"
         "names.rkt")

(provide instantiate-helpers stateless!)

(define compiled (make-hash))

(define (code-of folder name)
  (define path (build-path folder "compiled" (path-add-extension name #".zo")))
  (and (file-exists? path)
       (hash-ref! compiled path
                  (λ () (parameterize ([read-accept-compiled #t])
                          (call-with-input-file path read))))))

;; The sets of helpers that have said that they need no fresh copy.
(define kept (make-hash))
(define current-promise (make-parameter #f))

(define (stateless!)
  (when (current-promise)
    (set-box! (current-promise) #t)))

;; A thunk for the value of each name that the helpers provide.
(define (instantiate-helpers folder names)
  (or (hash-ref kept (cons folder names) #f)
      (let* ([promise (box #f)]
             [exports (parameterize ([current-promise promise]) (fresh-exports folder names))])
        (when (unbox promise)
          (hash-set! kept (cons folder names) exports))
        exports)))

(define (fresh-exports folder names)
  (define home (and (pair? names) (new-folder (λ (parts) (code-of folder (car (reverse parts)))))))
  (for*/hasheq ([name names]
                [path (in-value (module-in home name))]
                [export (exports-of path)])
    (values export (λ () (as-helper (dynamic-require path export))))))

(define (exports-of path)
  (call-helper dynamic-require path #f)
  (exported-names path))

(define (as-helper value)
  (if (procedure? value)
      (λ arguments (apply call-helper value arguments))
      value))
