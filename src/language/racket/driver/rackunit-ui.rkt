#lang racket/base
;; Stands for `rackunit/text-ui` and `rackunit/gui` in a suite.

(require (only-in rackunit/private/test test-success?)
         "rackunit-run.rkt")

(provide run-tests test/gui)

(define (run-tests test [_verbosity 'normal])
  (fold-tests (λ (result failures) (if (test-success? result) failures (add1 failures))) 0 test))

(define (test/gui #:wait? [_wait? #f] . tests)
  (for-each run-tests tests))
