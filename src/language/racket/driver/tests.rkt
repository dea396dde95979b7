#lang racket/base
;; Runs the student's own tests of one function, each by itself, with their real test library.

(require racket/list
         "errors.rkt"
         "forms.rkt"
         "meter.rkt"
         "names.rkt"
         "source.rkt"
         "terms.rkt")

(provide run-tests
         test-forms
         submodule-body
         teaching-checks
         teaching-check?
         run-teaching-check
         with-raising-checks)

(define most-tests 30)

;; The top-level tests, and all that is in a test submodule.
(define (test-forms)
  (append-map (λ (this)
                (cond [(not (form-syntax this)) '()]
                      [(eq? (form-kind this) 'test) (list this)]
                      [(eq? (form-kind this) 'test-module)
                       (append-map forms-of (submodule-body this))]
                      [else '()]))
              (current-forms)))

(define (submodule-body this)
  (define skipped (if (eq? (head-of (form-syntax this)) 'module+) 2 3))
  (define parts (syntax->list (form-syntax this)))
  (drop parts (min skipped (length parts))))

(define (run-tests function limits)
  (define file (current-source))
  (define forms (test-forms))
  (define reached (reach (append (current-forms) forms)))
  (define (wanted? this) (and (eq? (form-kind this) 'test) (hash-ref (reached this) function #f)))
  (define chosen (let ([all (filter wanted? forms)]) (take all (min most-tests (length all)))))
  (define deadline (+ (current-process-milliseconds) (* 0.8 (budget-cpu-ms limits))))
  (define (limited thunk)
    (define left (max 0 (- deadline (current-process-milliseconds))))
    (run-limited (struct-copy budget limits [cpu-ms (/ left 2)])
                 thunk
                 (λ (raised) (hasheq 'message (describe-raised raised file)))))
  (parameterize ([current-namespace (student-namespace)])
    (for ([this forms] #:when (and (pair? chosen) (not (memq (form-kind this) '(test expression)))))
      (limited (λ () (eval (form-syntax this)) #t)))
    (for/list ([this chosen])
      (define stx (form-syntax this))
      (hasheq 'at (hasheq 'file (source-name file) 'line (syntax-line stx))
              'text (source-excerpt file stx)
              'result (describe-ending (limited (λ () (run-test stx))))))))

(define (describe-ending result)
  (cond [(string? result) result]
        [(hash-ref (stopped-fields result) 'message #f)
         => (λ (message)
              (if (regexp-match? #rx"^failed" message) message (format "error: ~a" message)))]
        [else (case (hash-ref (stopped-fields result) 'outcome)
                [("slow") "stopped: it takes too long"]
                [("deep" "memory") "stopped: it runs out of memory"]
                [else "stopped before its end"])]))

(define (run-test stx)
  (if (teaching-check? stx)
      (run-teaching-check stx)
      (with-raising-checks (λ () (eval stx) "passed"))))

(define (teaching-check? stx)
  (memq (head-of stx) teaching-checks))

(define teaching-checks
  '(check-expect check-within check-satisfied check-error check-random check-member-of check-range
    check-property))

(define (run-teaching-check stx)
  (define (engine name) (dynamic-require 'test-engine/test-engine name))
  (define (recorded) (vector->list (struct->vector (current-test-object))))
  (define current-test-object (engine 'current-test-object))
  ((engine 'initialize-test-object!))
  (eval stx)
  ((engine 'run-tests!))
  (define failures (third (recorded)))
  (if (null? failures)
      "passed"
      (describe-failure (head-of stx) (vector-ref (struct->vector (car failures)) 1))))

;; A reason is a transparent struct: its type, a location, and then what its type calls for.
(define (describe-failure check reason)
  (define parts (cddr (vector->list (struct->vector reason))))
  (define raised (findf exn? parts))
  (cond [raised (format "error: ~a" (raised-message raised #t))]
        ;; Its seed comes from the clock, so its values would differ from run to run.
        [(eq? check 'check-random) "failed"]
        [(memq check '(check-expect check-within))
         (format "failed: got ~a, expected ~a" (show (first parts) 200) (show (second parts) 200))]
        [(memq check '(check-satisfied check-member-of check-range))
         (format "failed: got ~a" (show (first parts) 200))]
        [else "failed"]))

(define (rackunit name)
  (dynamic-require 'rackunit name))

;; Left to itself, RackUnit prints a failure and carries on.
(define (with-raising-checks thunk)
  (if (module-declared? 'rackunit #f)
      (parameterize ([(rackunit 'current-check-around) (λ (check) (check))]
                     [(rackunit 'current-test-case-around) (λ (test) (test))])
        (thunk))
      (thunk)))

(define (describe-raised raised file)
  (if (and (module-declared? 'rackunit #f) ((rackunit 'exn:test:check?) raised))
      "failed"
      (raised-message raised (teaching? (source-language file)))))
