#lang racket/base
;; Notices functions that are entered while already active, for the recursion rule.

(provide (struct-out probe)
         start-trace!
         traced
         reentered)

;; One function in the source. `place` is as `at` takes it.
(struct probe (key name place) #:prefab)

;; The mark of an outermost call, with what a re-entry gives if it is cut short.
(struct activation (default))

(define seen (make-hasheq))
(define cut '())

(define (start-trace! keys)
  (set! seen (make-hasheq))
  (set! cut keys))

;; Marks outlive tail calls, so these count as re-entries too, and still take no stack.
(define (traced this arguments body)
  (define outermost (continuation-mark-set-first #f this))
  (cond [(not outermost)
         (with-continuation-mark this (activation (and (pair? cut) (default-for this arguments)))
           (body))]
        [else
         (unless (hash-ref seen this #f)
           (hash-set! seen this #t))
         (if (member (probe-key this) cut) (activation-default outermost) (body))]))

;; With no types to go by, a function of numbers is taken to give a number.
(define (default-for this arguments)
  (and (andmap number? arguments) (not (regexp-match? #rx"[?]$" (probe-name this))) 0))

;; `locate` turns a place into a location of the protocol.
(define (reentered locate)
  (for/list ([this (sort (hash-keys seen) string<? #:key probe-key)])
    (hasheq 'key (probe-key this) 'name (probe-name this) 'at (locate (probe-place this)))))
