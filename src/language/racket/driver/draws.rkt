#lang racket/base
;; Scripted random numbers. Racket's generator cannot be told what to give, so the functions that
;; use it are replaced where the submission names them.

(require (only-in '#%kernel [random kernel-random])
         (only-in racket/list shuffle))

(provide expect-draws!
         script-draws!
         current-draws
         missed-draw?
         scripted-version
         scripted-random)

;; `state` is what `generator` holds unless a library has drawn from it.
(struct draws (waiting generator state missed?) #:mutable)

(define current-draws (make-parameter #f))

;; Most cases have none, and must not pay for a look at the parameter.
(define expected? #f)

;; The value for `current-draws`, which has no fractions until `script-draws!`.
(define (expect-draws! wanted?)
  (set! expected? wanted?)
  (and wanted? (draws '() #f #f #f)))

(define (script-draws! fractions)
  (define this (current-draws))
  (when this
    (set-draws-waiting! this fractions)
    (set-draws-generator! this (current-pseudo-random-generator))
    (set-draws-missed?! this #f)
    (note-state! this)))

(define (state-of this)
  (pseudo-random-generator->vector (draws-generator this)))

(define (note-state! this)
  (set-draws-state! this (state-of this)))

;; Whether a number was drawn in some other way, while a fraction was waiting for it.
(define (missed-draw? this)
  (or (draws-missed? this)
      (and (pair? (draws-waiting this)) (not (equal? (draws-state this) (state-of this))))))

(define (waiting?)
  (and (current-draws) (pair? (draws-waiting (current-draws)))))

(define (next-fraction!)
  (define this (current-draws))
  (set-draws-missed?! this (missed-draw? this))
  (begin0 (exact->inexact (car (draws-waiting this)))
          (set-draws-waiting! this (cdr (draws-waiting this)))))

(define (part-of count)
  (min (sub1 count) (inexact->exact (floor (* count (next-fraction!))))))

;; An expression to stand for an identifier of expanded code, or #f.
(define (scripted-version name)
  (define (is? other) (free-identifier=? name other))
  (define binding
    (and (regexp-match? #rx"random|shuffle" (symbol->string (syntax-e name)))
         (identifier-binding name)))
  (define wrapper
    (cond [(not (pair? binding)) #f]
          [(or (is? #'random) (is? #'kernel-random) (eq? (cadr binding) 'beginner-random))
           #'scripted-random]
          [(is? #'shuffle) #'scripted-shuffle]
          [else (and (is? #'random-seed) #'scripted-seed)]))
  (and wrapper #`(#%plain-app #,wrapper #,name)))

;; `original` is called too, with a generator that does not matter, to refuse bad arguments.
(define ((replacing draw) original)
  (define (replacement . arguments)
    (cond [(waiting?)
           (parameterize ([current-pseudo-random-generator spare-generator])
             (apply original (map spared arguments)))
           (apply draw (filter (λ (it) (not (pseudo-random-generator? it))) arguments))]
          [else (apply original arguments)]))
  (if expected? (procedure-reduce-arity replacement (procedure-arity original)) original))

(define spare-generator (make-pseudo-random-generator))

(define (spared argument)
  (if (pseudo-random-generator? argument) spare-generator argument))

(define scripted-random
  (replacing (case-lambda [() (next-fraction!)]
                          [(count) (part-of count)]
                          [(least beyond) (+ least (part-of (- beyond least)))])))

;; It draws as Racket's own does: each item in turn takes a place among those so far.
(define scripted-shuffle
  (replacing (λ (items)
               (define places (make-vector (length items)))
               (for ([item items] [last (in-naturals)])
                 (define place ((scripted-random random) (add1 last)))
                 (vector-set! places last (vector-ref places place))
                 (vector-set! places place item))
               (vector->list places))))

(define ((scripted-seed original) seed)
  (original seed)
  (when (waiting?)
    (note-state! (current-draws))))
