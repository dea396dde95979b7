#lang racket/base
;; What an instructor's helper gets from (require fairmark). `docs/racket.md` describes it.

(require racket/list
         "draws.rkt"
         "expression.rkt"
         "forms.rkt"
         "helpers.rkt"
         "meter.rkt"
         "names.rkt"
         "request.rkt"
         "terms.rkt"
         "tests.rkt")

(provide (rename-out [student-value student]
                     [defines? student-defines?]
                     [stopped? failed?])
         student-constants
         student-examples
         call-student
         attempt
         per-case
         stateless!
         shown!
         note!
         undecided
         show
         shape-of
         parts-of
         shape-id
         shape-fields
         shape-build)

;; A test of whether a form does without the function, directly and through definitions.
(define (free-of function)
  (define reached (reach (current-forms)))
  (λ (this) (not (hash-ref (reached this) function #f))))

(define (student-constants #:without [avoided #f])
  (define constants (filter (λ (this) (eq? (form-kind this) 'constant)) (current-forms)))
  (append-map form-names (filter (free-of avoided) constants)))

;; A thunk for each argument that the student's own tests give to `function`.
(define (student-examples function #:without [avoided #f])
  (define free? (free-of avoided))
  (define (arguments-in datum)
    (cond [(not (and (list? datum) (pair? datum))) '()]
          [(eq? (car datum) function) (cdr datum)]
          [(and (eq? (car datum) 'check-satisfied) (= (length datum) 3) (eq? (third datum) function))
           (list (second datum))]
          [else (append-map arguments-in datum)]))
  (for*/list ([this (test-forms)]
              [argument (arguments-in (syntax->datum (form-syntax this)))]
              #:when (free? (struct-copy form this [syntax (datum->syntax #f argument)])))
    (λ () (parameterize ([current-helpers (hasheq)]) (call-student evaluate argument)))))

;; The result of `thunk`, or a `failed?` value. It uses none of the case's steps or random numbers.
(define (attempt thunk #:steps [steps 200000] #:seed [seed 1])
  (parameterize ([current-pseudo-random-generator (seeded-generator seed)] [current-draws #f])
    (run-limited (struct-copy budget (request-budget (current-request)) [steps steps] [cpu-ms 2000])
                 thunk
                 (λ (raised) (hasheq 'outcome "threw")))))

;; A function that calls `thunk` at most once in each case.
(define (per-case thunk)
  (define results (make-ephemeron-hasheq))
  (λ () (hash-ref! results (current-request) thunk)))

(define (shown! text) (add-field! 'shown text))
(define (note! text) (add-field! 'note text))

(define (undecided reason)
  (halt! 'outcome "blocked" 'kind "undecided" 'message reason))
