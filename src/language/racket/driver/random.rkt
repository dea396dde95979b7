#lang racket/base
;; Stands for racket/random, whose own way of choosing an item takes a draw for each that there is.

(require (prefix-in real: racket/random)
         racket/list
         racket/sequence
         "draws.rkt")

(provide (rename-out [real:crypto-random-bytes crypto-random-bytes])
         random-ref
         random-sample)

(define (random-ref items [generator (current-pseudo-random-generator)])
  (if (and (current-draws) (sequence? items))
      (car (random-sample items 1 generator))
      (real:random-ref items generator)))

(define (random-sample items count [generator (current-pseudo-random-generator)]
                       #:replacement? [replacement? #t])
  (define all (and (current-draws) (sequence? items) (sequence->list items)))
  (if (and (pair? all) (exact-nonnegative-integer? count) (or replacement? (<= count (length all))))
      (for/fold ([chosen '()] [left all] #:result (reverse chosen)) ([_ count])
        (define-values (before others)
          (split-at left ((scripted-random random) (length left) generator)))
        (values (cons (car others) chosen) (if replacement? left (append before (cdr others)))))
      (real:random-sample items count generator #:replacement? replacement?)))
