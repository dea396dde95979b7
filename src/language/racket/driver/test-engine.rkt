#lang racket/base
;; Takes each `check-expect` and its like as a test, once every definition has been made.

(require lang/private/rewrite-error-message
         racket/string
         test-engine/test-engine
         (only-in test-engine/test-markup get-rewritten-error-message-parameter)
         "terms.rkt"
         "test-run.rkt")

(provide with-test-engine)

(define longest-value 400)

;; A check expands to a definition that hands its test to the engine. Each is taken from there at
;; once, which also leaves none for a call of `(test)` to run.
(define (with-test-engine teaching? thunk)
  (define tests '())
  (define (watch! site _value)
    (for ([test (if site (reverse (test-object-tests (current-test-object))) '())])
      (set! tests (cons (cons site test) tests)))
    (initialize-test-object!))
  (parameterize ([current-definition-watchers (cons watch! (current-definition-watchers))]
                 [get-rewritten-error-message-parameter
                  (if teaching? get-rewriten-error-message exn-message)]
                 [error-display-handler void])
    (thunk)
    (for ([entry (reverse tests)])
      (take-test! '() #f (car entry) (λ () (run (car entry) (cdr entry)))))))

(define (run site test)
  (initialize-test-object!)
  (test)
  (define failures (test-object-failed-checks (current-test-object)))
  (and (pair? failures) (describe (failed-check-reason (car failures)) site)))

(define (describe reason site)
  (define (got actual wanted . parts)
    (failed (format "got ~a, expected ~a" (shown actual) (apply format wanted parts)) site))
  (cond [(unexpected-error? reason) (raised->fields (unexpected-error-exn reason))]
        [(unsatisfied-error? reason) (raised->fields (unsatisfied-error-exn reason))]
        [(property-error? reason) (raised->fields (property-error-exn reason))]
        [(unequal? reason) (got (unequal-actual reason) "~a" (shown (unequal-expected reason)))]
        [(not-within? reason)
         (got (not-within-actual reason) "within ~a of ~a"
              (shown (not-within-range reason)) (shown (not-within-expected reason)))]
        [(not-mem? reason)
         (got (not-mem-actual reason) "one of ~a"
              (string-join (map shown (not-mem-set reason)) ", "))]
        [(not-range? reason)
         (got (not-range-actual reason) "from ~a to ~a"
              (not-range-min reason) (not-range-max reason))]
        [(satisfied-failed? reason)
         (got (satisfied-failed-actual reason) "a value that satisfies ~a"
              (let ([name (satisfied-failed-name reason)])
                (if (equal? name "unknown name") "the test's predicate" name)))]
        [(expected-error? reason)
         (define message (expected-error-message reason))
         (got (expected-error-value reason) (if message "the error ~s" "an error~a") (or message ""))]
        [(incorrect-error? reason)
         (failed (format "got the error ~s, expected the error ~s"
                         ((get-rewritten-error-message-parameter) (incorrect-error-exn reason))
                         (incorrect-error-expected reason))
                 site)]
        [else (failed "The check does not hold." site)]))

(define (shown value)
  (show value longest-value))
