#lang racket/base
;; The request being served, and the fields that its reply gathers on the way.

(require "meter.rkt")

(provide current-request
         current-fields
         current-reporter
         current-herald
         add-field!
         request-budget
         seeded-generator)

(define current-request (make-parameter #f))
(define current-fields (make-parameter #f))
;; Sends the report of a scenario's step or a suite's test, given tables of its fields.
(define current-reporter (make-parameter #f))
;; Sends a line with one field, such as the heading of a suite's test.
(define current-herald (make-parameter #f))

(define (add-field! key text)
  (unless (string? text)
    (raise-argument-error key "string?" text))
  (hash-set! (current-fields) key text))

;; Time is up a little early, before fairmark would end the whole process.
(define (request-budget request)
  (budget (hash-ref request 'steps)
          (hash-ref request 'depth)
          (- (hash-ref request 'cpu_ms) 20)
          (hash-ref request 'memory_mb)))

(define (seeded-generator seed)
  (parameterize ([current-pseudo-random-generator (make-pseudo-random-generator)])
    (random-seed (modulo seed (sub1 (expt 2 31))))
    (current-pseudo-random-generator)))
