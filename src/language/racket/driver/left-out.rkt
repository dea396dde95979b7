#lang racket/base
;; Tells whether a top-level form that is not run for calls may have set up what a function uses.

(require racket/list
         "forms.rkt")

(provide missed-set-up)

;; The first of the `omitted` forms that can change a variable which `name` can reach, or #f. What
;; a form does by calling `name` itself is only a trial of it.
(define (missed-set-up name forms omitted)
  (define-values (own others) (partition (λ (this) (memq name (form-names this))) forms))
  (define used (map (reach forms) own))
  (define shared
    (filter (λ (variable) (ormap (λ (names) (hash-ref names variable #f)) used))
            (changeable-variables forms)))
  (define reached (reach others))
  (for/first ([this omitted]
              #:when (let ([names (reached this)])
                       (and (ormap (λ (variable) (hash-ref names variable #f)) shared)
                            (ormap mutator? (hash-keys names)))))
    this))

;; Those that are assigned to, or that hold more than an atom.
(define (changeable-variables forms)
  (define assigned (assigned-names forms))
  (for*/list ([this forms]
              #:when (and (memq (form-kind this) '(constant values)) (form-syntax this))
              [name (form-names this)]
              #:when (or (memq name assigned) (computed? (last (syntax->datum (form-syntax this))))))
    name))

(define (computed? datum)
  (and (pair? datum)
       (not (and (eq? (car datum) 'quote) (pair? (cdr datum)) (not (pair? (cadr datum)))))))
