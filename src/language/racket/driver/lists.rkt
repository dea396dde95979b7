#lang racket/base
;; Makes library functions over lists count their steps, so that a quadratic use of `append` or
;; `length` is as slow as one that the student wrote out.

(require "meter.rkt")

(provide charged charged-append teaching-filter teaching-andmap teaching-ormap)

(define (charge-for! value)
  (when (pair? value)
    (charge! (let count ([rest value] [items 0])
               (if (pair? rest) (count (cdr rest) (add1 items)) items)))))

(define charged
  (case-lambda
    [(function a) (charge-for! a) (function a)]
    [(function a b) (charge-for! a) (charge-for! b) (function a b)]
    [(function . arguments) (for-each charge-for! arguments) (apply function arguments)]))

(define (charged-append function . lists)
  (let copied ([lists lists])
    (when (and (pair? lists) (pair? (cdr lists)))
      (charge-for! (car lists))
      (copied (cdr lists))))
  (apply function lists))

;; The teaching languages format their error messages on every call, which is most of the time
;; that many programs take. These leave anything wrong to the real function, to report as it does.
(define ((without-formatting plain) real . arguments)
  (cond [(and (= (length arguments) 2)
              (procedure? (car arguments))
              (procedure-arity-includes? (car arguments) 1)
              (list? (cadr arguments)))
         (define test (car arguments))
         (define (checked item)
           (step!)
           (let ([answer (test item)])
             (if (boolean? answer)
                 answer
                 (real (procedure-rename (λ (_) answer) (or (object-name test) 'lambda))
                       (list item)))))
         (plain checked (cadr arguments))]
        [else (apply real arguments)]))

(define teaching-filter (without-formatting filter))
(define teaching-andmap (without-formatting andmap))
(define teaching-ormap (without-formatting ormap))
