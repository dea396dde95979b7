#lang racket/base
;; Stands for gradescope-racket's `lib-grade.rkt`, which reads and writes Gradescope's own folders.
;; Its `define-var` and `mirror-macro` are read as `require`s.

(require "rackunit-ui.rkt")

(provide (rename-out [run-tests generate-results] [run-tests generate-results/hash])
         produce-report/exit
         test-case-timeout
         submission-directory
         results-path
         autodetect-extension)

(define (produce-report/exit _report) (exit))

(define test-case-timeout (make-parameter #f))
(define submission-directory (make-parameter "./"))
(define results-path (make-parameter #f))
(define autodetect-extension (make-parameter ".rkt"))
