#lang racket

;; The sum of the decimal digits of n, which is not negative. Use recursion.
(define (sum-digits n)
  -1)
