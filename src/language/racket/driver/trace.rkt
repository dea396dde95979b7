#lang racket/base
;; Notices functions that are entered while already active, for the recursion rule.

(provide (struct-out probe)
         start-trace!
         traced
         reentered)

;; One function in the source. `place` is as `at` takes it.
(struct probe (key name place) #:prefab)

;; One outermost call.
(struct activation ([reentered? #:mutable] default))

(define most-samples 4)

(define samples (make-hasheq))
(define cut '())

(define (start-trace! keys)
  (set! samples (make-hasheq))
  (set! cut keys))

;; Marks outlive tail calls, so these count as re-entries too, and still take no stack.
(define (traced this arguments body)
  (define outermost (continuation-mark-set-first #f this))
  (cond [(not outermost) (run-outermost this arguments body)]
        [else
         (unless (activation-reentered? outermost)
           (set-activation-reentered?! outermost #t)
           (hash-ref! samples this '()))
         (if (member (probe-key this) cut) (activation-default outermost) (body))]))

(define (run-outermost this arguments body)
  (define call (activation #f (and (pair? cut) (default-for this arguments))))
  (call-with-values
   (λ () (with-continuation-mark this call (body)))
   (λ results
     (when (and (activation-reentered? call) (= (length results) 1) (finite? (car results)))
       (add-sample! this (append (filter finite? arguments) results)))
     (apply values results))))

;; With no types to go by, a function of numbers is taken to give a number.
(define (default-for this arguments)
  (and (andmap number? arguments) (not (regexp-match? #rx"[?]$" (probe-name this))) 0))

(define (finite? value)
  (and (real? value) (< (abs value) 1e300)))

(define (add-sample! this numbers)
  (define sample (map (λ (number) (if (fixnum? number) number (exact->inexact number))) numbers))
  (define known (hash-ref samples this '()))
  (when (and (< (length known) most-samples) (not (member sample known)))
    (hash-set! samples this (append known (list sample)))))

;; `locate` turns a place into a location of the protocol.
(define (reentered locate)
  (for/list ([this (sort (hash-keys samples) string<? #:key probe-key)])
    (hasheq 'key (probe-key this)
            'name (probe-name this)
            'at (locate (probe-place this))
            'samples (hash-ref samples this))))
