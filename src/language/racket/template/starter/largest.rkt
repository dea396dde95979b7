#lang racket

;; Read a count and then that many numbers. Print the largest.
(module+ main
  (define count (read)))
