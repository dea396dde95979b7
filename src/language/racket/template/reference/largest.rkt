#lang racket

;; Reads a count and that many numbers, and prints the largest.
(module+ main
  (define count (read))
  (displayln (apply max (for/list ([_ count]) (read)))))
