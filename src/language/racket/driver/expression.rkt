#lang racket/base
;; Evaluates a case's expression. It has the forms of racket/base whatever the student's language,
;; and a name is the helpers', else the student's, else their language's, else Racket's.

(require "meter.rkt"
         "names.rkt")

(provide current-helpers evaluate)

(define current-helpers (make-parameter (hasheq)))

(define (lookup name)
  (cond [(hash-ref (current-helpers) name #f) => (λ (get) (get))]
        [(defines? name) (student-value name)]
        [else (library-value name (λ () (racket-value name)))]))

(define (racket-value name)
  (dynamic-require 'racket/base name
                   (λ () (dynamic-require 'racket/list name (λ () (missing! name))))))

(define special-forms
  '(and begin case cond else => for for* for/and for/fold for/list for*/list for/or for/sum if
    lambda λ let let* let-values letrec or quasiquote quote set! unless unquote unquote-splicing
    when with-handlers))

;; Most expressions only call functions on literals, and need not wait for the compiler.
(define (evaluate datum)
  (cond [(symbol? datum) (lookup datum)]
        [(not (pair? datum)) datum]
        [(eq? (car datum) 'quote) (cadr datum)]
        [(or (memq (car datum) special-forms) (ormap keyword? datum)) ((compile-expression datum))]
        [else (let ([parts (map evaluate datum)]) (apply (car parts) (cdr parts)))]))

(module top racket/base
  (provide (rename-out [top #%top]) current-lookup)
  (define current-lookup (make-parameter #f))
  (define-syntax-rule (top . name) ((current-lookup) 'name)))

(require (only-in 'top current-lookup))

;; Set for good, since a `lambda` may be called after its expression has been evaluated.
(current-lookup lookup)

(define-namespace-anchor here)

(define (compile-expression datum)
  (parameterize ([current-namespace (namespace-anchor->empty-namespace here)])
    (namespace-require `(only racket/base #%app #%datum ,@special-forms))
    (namespace-require '(only (submod fairmark/expression top) #%top))
    (with-handlers ([exn:fail:syntax?
                     (λ (failure) (halt! 'outcome "fault" 'message (exn-message failure)))])
      (eval `(lambda () ,datum)))))
