#lang racket/base
;; Cases and helpers work with Racket's own lists. A language whose pairs are mutable gets copies
;; made of those, and what it gives back is copied likewise.

(provide ->mutable ->plain)

;; From each plain list or function that has crossed to the one that stands for it on the other
;; side, so that a list which is passed twice is the same list, and a change to it shows.
(define twins (make-ephemeron-hasheq))

(define (->mutable value)
  (cond [(hash-ref twins value #f)]
        [(pair? value)
         (define twin (copy-pairs value pair? car cdr mcons ->mutable))
         (hash-set! twins value twin)
         twin]
        [(procedure? value) (crossing value ->plain ->mutable)]
        [(and (vector? value) (not (immutable? value)))
         (for ([item value] [index (in-naturals)] #:when (pair? item))
           (vector-set! value index (->mutable item)))
         value]
        [else value]))

(define (->plain value)
  (define original (if (pair? value) (hash-ref twins value value) value))
  (define plain
    (cond [(mpair? original) (copy-pairs original mpair? mcar mcdr cons values)]
          [(procedure? original) (crossing original ->mutable ->plain)]
          [else original]))
  (unless (eq? plain original)
    (hash-set! twins plain original))
  plain)

;; Shared parts stay shared. A circular list has no copy, and is left as it is.
(define (copy-pairs whole is-pair? head tail join convert-other)
  (define copies (make-hasheq))
  (let/ec give-up
    (let copy ([part whole])
      (cond [(not (is-pair? part)) (convert-other part)]
            [(hash-has-key? copies part) (or (hash-ref copies part) (give-up whole))]
            [else (hash-set! copies part #f)
                  (hash-set! copies part (join (copy (head part)) (copy (tail part))))
                  (hash-ref copies part)]))))

(define (crossing function inward outward)
  (define (crossed . arguments)
    (call-with-values (λ () (apply function (map inward arguments)))
                      (λ results (apply values (map outward results)))))
  (procedure-reduce-arity crossed (procedure-arity function) (object-name function)))
