#lang racket

;; The sum of the decimal digits of n, which is not negative.
(define (sum-digits n)
  (if (< n 10)
      n
      (+ (remainder n 10) (sum-digits (quotient n 10)))))
