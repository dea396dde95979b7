#lang racket/base
;; Runs code under limits on steps, depth, processor time and memory, and stops it from inside,
;; so that a slow case does not cost the loaded submission.

(require racket/fixnum
         racket/unsafe/ops
         ffi/unsafe/vm)

(provide (struct-out budget)
         (struct-out stopped)
         run-limited
         run-apart
         halt!
         step!
         charge!
         steps-left
         uncounted
         at
         last-place
         note-resting-memory!)

(struct budget (steps depth cpu-ms memory-mb))

;; How a run ended early. `fields` are those of the reply.
(struct stopped (fields))

;; Slot 0 has the steps left before the next checkpoint, and slot 1 the place last reached.
(define cells (make-fxvector 2 0))

;; Depth and memory are checked at fixed counts, so that the verdict does not depend on load.
(define steps-per-checkpoint (expt 2 19))

;; `deadline` is #f while a run inside this one is watched in its place.
(struct run (budget [steps-left #:mutable] halt [deadline #:mutable]))
(define current-run (make-parameter #f))

(define (step!)
  (charge! 1))

(define (charge! steps)
  (let ([left (unsafe-fx- (unsafe-fxvector-ref cells 0) steps)])
    (unsafe-fxvector-set! cells 0 left)
    (when (unsafe-fx< left 0)
      (checkpoint!))))

;; Wraps a call's last argument, which is evaluated just before the call is made.
(define (at place value)
  (unsafe-fxvector-set! cells 1 place)
  value)

(define (last-place)
  (let ([place (fxvector-ref cells 1)])
    (and (positive? place) place)))

(define (steps-left)
  (+ (run-steps-left (current-run)) (fxvector-ref cells 0)))

;; Runs `thunk` on steps of its own.
(define (uncounted steps thunk)
  (define before (steps-left))
  (refuel! (current-run) steps)
  (thunk)
  (refuel! (current-run) (max 0 before)))

(define (checkpoint!)
  (define this (current-run))
  (when this
    (define left (steps-left))
    (cond [(> (stack-depth) (budget-depth (run-budget this)))
           (halt! 'outcome "deep" 'place (last-place))]
          [(negative? left) (halt! 'outcome "slow")]
          [(over-memory? (run-budget this)) (halt! 'outcome "memory")]
          [else (refuel! this left)])))

(define (refuel! this steps)
  (define share (min steps steps-per-checkpoint))
  (set-run-steps-left! this (- steps share))
  (fxvector-set! cells 0 share))

;; Racket has no stack limit and no way to ask for the depth, but the machine under it has.
(define stack-depth
  (if (eq? (system-type 'vm) 'chez-scheme)
      (vm-eval '(lambda () (call/cc (lambda (k) ((inspect/object k) 'depth)))))
      (λ () 0)))

(define resting-memory (current-memory-use))

(define (note-resting-memory!)
  (set! resting-memory (current-memory-use)))

(define (memory-limit limits)
  (* (budget-memory-mb limits) 1024 1024))

;; The slack keeps a program that lives near its limit from being collected at every check.
(define (over-memory? limits)
  (define (above? share) (> (- (current-memory-use) resting-memory) (* share (memory-limit limits))))
  (and (above? 5/4)
       (begin (collect-garbage) (above? 1))))

;; Ends the innermost run with these reply fields. No handler of the student's can catch it.
(define (halt! . fields)
  ((run-halt (current-run)) (stopped (apply hasheq fields))))

;; The result of `thunk`, or a `stopped`. `on-raise` is called where a value is raised and gives
;; the fields to stop with. Runs may nest; the inner one's steps are its own.
(define (run-limited limits thunk on-raise #:lasting? [lasting? #f] #:sleep-ms [sleep-ms #f])
  (define keeper (make-custodian))
  (define result #f)
  (define (finish! value)
    (unless result (set! result (box value)))
    (when (or (not lasting?) (stopped? (unbox result)))
      (custodian-shutdown-all keeper)))
  ;; Files that were left open are written out, as they would be when a program ends.
  (define plumber (make-plumber))
  (define (flushed value)
    (with-handlers ([exn:fail? void])
      (plumber-flush-all plumber))
    value)
  (define this (run limits 0 finish! (deadline-for limits)))
  (define outer-cells (fxvector-copy cells))
  ;; This refuses one huge allocation, which no later check could undo.
  (custodian-limit-memory keeper (* 2 (memory-limit limits)) keeper)
  (refuel! this (budget-steps limits))
  (fxvector-set! cells 1 0)
  (define worker
    (parameterize ([current-custodian keeper]
                   [current-run this]
                   [current-plumber plumber]
                   [exit-handler
                    (λ (code) (halt! 'outcome "exited" 'code (flushed (if (byte? code) code 0))))]
                   [uncaught-exception-handler
                    (λ (raised) (finish! (flushed (stopped (on-raise raised)))))])
      (thread (λ () (finish! (flushed (thunk)))))))
  (define overrun (watch worker this sleep-ms))
  (finish! (stopped (cond [overrun (hasheq 'outcome overrun)]
                          [(custodian-shut-down? keeper) (hasheq 'outcome "memory")]
                          [else (hasheq 'outcome "exited" 'code 0)])))
  (for ([cell (in-fxvector outer-cells)] [slot (in-naturals)])
    (fxvector-set! cells slot cell))
  (unbox result))

;; As `run-limited`, for one part of a longer story. The run around it is charged nothing, and has
;; its time afresh afterwards. Unless the part is stopped, its threads, ports and parameters last.
;; It may also sleep for only `sleep-ms`, if that is not #f.
(define (run-apart limits sleep-ms thunk on-raise)
  (define outer (current-run))
  (define settings #f)
  (set-run-deadline! outer #f)
  (define result
    (run-limited limits
                 (λ () (begin0 (thunk) (set! settings (current-preserved-thread-cell-values))))
                 on-raise
                 #:lasting? #t
                 #:sleep-ms sleep-ms))
  (when settings
    (current-preserved-thread-cell-values settings))
  (when (and (stopped? result)
             (member (hash-ref (stopped-fields result) 'outcome) '("memory" "deep")))
    (collect-garbage))
  (set-run-deadline! outer (deadline-for (run-budget outer)))
  result)

(define (deadline-for limits)
  (+ (current-process-milliseconds) (budget-cpu-ms limits)))

;; Library code counts no steps, so it is watched from outside.
(define (watch worker this sleep-ms)
  (let poll ([slept 0])
    (define deadline (run-deadline this))
    (define worked (and sleep-ms (current-process-milliseconds worker)))
    (cond [(sync/timeout (/ poll-ms 1000.0) worker) #f]
          [(not (and deadline (eqv? deadline (run-deadline this)))) (poll 0)]
          [(over-memory? (run-budget this)) "memory"]
          [(> (current-process-milliseconds) deadline) "slow"]
          [(not (and sleep-ms (= worked (current-process-milliseconds worker)))) (poll slept)]
          [(> slept sleep-ms) "slow"]
          [else (poll (+ slept poll-ms))])))

(define poll-ms 10)
