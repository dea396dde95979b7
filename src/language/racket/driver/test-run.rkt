#lang racket/base
;; One run of a suite, whatever its framework. Each test, and each form between the tests, has the
;; limits to itself, and its failure is its own.

(require racket/list
         "errors.rkt"
         "meter.rkt"
         "request.rkt"
         "test-headings.rkt")

(provide (struct-out plan)
         run-suite
         take-test!
         broken-test!
         set-up!
         take-turn!
         compute!
         insist-computed!
         current-definition-watchers
         defined!
         inside-test?
         reached!
         last-site
         note-use!
         failed
         raised->fields
         lacks!
         does-not-compile!)

;; What every run of a loaded suite shares. `finish` completes a report, given its fields, its site
;; and whether the submission was asked for anything by name. `hangs` has the constants that are
;; known to pass a limit.
(struct plan (index students? teaching? finish hangs))

;; `waiting` has the keys that were asked for and not yet reported, or is #f if all were asked for.
;; `troubles` has the site and the fields of each failure outside a test, the latest first.
(struct progress (plan waiting skipped counts uncomputed [troubles #:mutable] [time-outs #:mutable]
                       [heard-at #:mutable] [used? #:mutable] [site #:mutable]))

;; Past this many the run ends, and fairmark decides whether the rest are worth their time.
(define most-time-outs 10)

(define now #f)
(define inside-test? (make-parameter #f))
(define current-step (make-parameter #f))
;; Which turn of a loop is being taken, if any.
(define current-turn (make-parameter #f))

(define (index) (plan-index (progress-plan now)))
(define (students?) (plan-students? (progress-plan now)))
(define (limits) (request-budget (current-request)))

;; The fields of the request's reply.
(define (run-suite this thunk)
  (define (keys field)
    (define listed (hash-ref (current-request) field #f))
    (and listed (make-hash (map (λ (key) (cons key #t)) listed))))
  (define skipped (or (keys 'skip) (hash)))
  (define waiting (keys 'only))
  (for ([key (if waiting (hash-keys skipped) '())])
    (hash-remove! waiting key))
  (set! now (progress this waiting skipped (make-hash) (make-hash) '() 0
                      (current-inexact-milliseconds) #f #f))
  (thunk)
  (report-unreached!)
  (define trouble
    (and (not waiting)
         (not (plan-students? this))
         (findf (λ (entry) (not (outcome? (cdr entry) "exited")))
                (reverse (progress-troubles now)))))
  (cond [(given-up?) (hasheq 'outcome "slow")]
        [trouble (hash-remove (cdr trouble) 'site)]
        [else (hasheq 'outcome "returned")]))

(define (outcome? fields outcome)
  (equal? (hash-ref fields 'outcome) outcome))

(define (given-up?)
  (>= (progress-time-outs now) most-time-outs))

(define (over?)
  (or (given-up?) (and (progress-waiting now) (hash-empty? (progress-waiting now)))))

;; ---- Tests

;; `thunk` gives #f if the test passes, and otherwise the fields of its report. So does this.
(define (take-test! suites name site thunk)
  (if (inside-test?)
      (thunk)
      (let ([heading (heading-for (index) suites name site (current-step) (students?))])
        (take-headed! (if (current-turn) (numbered heading (current-turn)) heading) site thunk))))

(define (count! what)
  (hash-update! (progress-counts now) what add1 0)
  (hash-ref (progress-counts now) what))

(define (take-headed! plain site thunk)
  (count! 'tests)
  (define times (count! (hash-ref plain 'key)))
  (define heading (if (= times 1) plain (numbered plain times)))
  (define key (hash-ref heading 'key))
  (define waiting (progress-waiting now))
  (cond [(or (over?) (hash-ref (progress-skipped now) key #f)) #f]
        [(and waiting (not (hash-ref waiting key #f))) #f]
        [else
         ((current-herald) 'test heading)
         (define failure (parameterize ([inside-test? #t]) (attempt key site (limits) thunk)))
         (report! key (or failure (hasheq 'outcome "returned")))
         ;; One is enough to catch a wrong solution, and fairmark asks again if it wants more.
         (when (and failure waiting (students?) (outcome? failure "slow"))
           (set-progress-time-outs! now most-time-outs))
         failure]))

(define (report! key fields)
  (when (progress-waiting now)
    (hash-remove! (progress-waiting now) key))
  (define finish (plan-finish (progress-plan now)))
  ((current-reporter)
   (finish (hash-remove fields 'site) (hash-ref fields 'site #f) (progress-used? now))
   (hasheq))
  (set-progress-heard-at! now (current-inexact-milliseconds)))

;; Its random numbers follow from `label`, and so not from which tests ran before it.
(define (attempt label site limits thunk)
  (define seed
    (for/fold ([seed (hash-ref (current-request) 'seed)]) ([char (in-string label)])
      (modulo (+ (* 31 seed) (char->integer char)) 2147483647)))
  (set-progress-site! now site)
  (define result
    (parameterize ([current-pseudo-random-generator (seeded-generator seed)])
      (run-apart limits (and (not (inside-test?)) (set-up-sleep-ms)) thunk raised->fields)))
  (define fields (if (stopped? result) (stopped-fields result) result))
  (when (and fields (outcome? fields "slow") (not (hash-has-key? fields 'site)))
    (set-progress-time-outs! now (add1 (progress-time-outs now))))
  (and fields (hash-update fields 'site values (last-site))))

(define (broken-test! source line story)
  (take-headed! (heading-at-line (index) source line) #f (λ () (failed story #f)))
  (void))

;; A test that a failure kept the run from coming to has that failure.
(define (report-unreached!)
  (define ((holding key) entry) (or (not (car entry)) (has-key? (index) (car entry) key)))
  (define troubles (remove-duplicates (reverse (progress-troubles now)) #:key car))
  (for* ([key (hash-ref (current-request) 'only '())]
         #:when (and (not (given-up?)) (hash-ref (progress-waiting now) key #f))
         [cause (in-value (findf (holding key) troubles))]
         #:when cause)
    ((current-herald) 'test (hasheq 'key key 'name key))
    (report! key (cdr cause))))

;; ---- Between the tests

;; The value of `thunk`, or void if it fails. `on-failure` is then given the fields.
(define (set-up! site thunk [on-failure (λ (fields) (blame-step! site fields))])
  (define value (void))
  (cond [(inside-test?) (set! value (thunk))]
        [(not (over?))
         (renew-limits!)
         (define failure
           (parameterize ([current-step site])
             (attempt (format "~a ~a" site (count! (list site))) site (set-up-limits)
                      (λ () (set! value (thunk)) #f))))
         (renew-limits!)
         (when failure
           (set-progress-troubles! now (cons (cons site failure) (progress-troubles now)))
           (on-failure failure))])
  value)

(define (take-turn! site thunk)
  (parameterize ([current-turn (count! site)])
    (set-up! site thunk)))

;; A student is told of a form of theirs that fails as of a test, since it may have held some.
(define (blame-step! site fields)
  (when (and (students?) (not (outcome? fields "exited")))
    (parameterize ([current-step site])
      (take-test! '() #f site (λ () fields)))))

;; fairmark's own clock starts afresh only when it hears from the driver, so it may be a little ahead.
(define (set-up-limits)
  (struct-copy budget (limits) [cpu-ms (* 17/20 (budget-cpu-ms (limits)))]))

(define (set-up-sleep-ms)
  (* 2/3 (hash-ref (current-request) 'wall_ms)))

(define (renew-limits!)
  (define silence (- (current-inexact-milliseconds) (progress-heard-at now)))
  (when (> silence (/ (budget-cpu-ms (limits)) 20))
    ((current-herald) 'set_up #t)
    (set-progress-heard-at! now (current-inexact-milliseconds))))

;; Many requests may follow, and each would wait for the same constant.
(define (compute! site thunk)
  (define hangs (plan-hangs (progress-plan now)))
  (define (tests-met) (hash-ref (progress-counts now) 'tests 0))
  (define before (tests-met))
  (define occasion (cons site (map (λ (key) (hash-ref (current-request) key #f)) '(steps cpu_ms cut))))
  (set-up! site
           (λ () (cond [(hash-ref hangs occasion #f) => halt-with!] [else (thunk)]))
           (λ (fields)
             (hash-set! (progress-uncomputed now) site fields)
             (when (and (outcome? fields "slow") (= before (tests-met)))
               (hash-set! hangs occasion fields)))))

(define (insist-computed! site)
  (cond [(hash-ref (progress-uncomputed now) site #f) => halt-with!]))

(define (halt-with! fields)
  (apply halt! (apply append (hash-map fields list))))

;; Each is given the site and the value of every definition. A module's start has no site.
(define current-definition-watchers (make-parameter '()))

(define (defined! site value)
  (for ([watcher (current-definition-watchers)])
    (watcher site value)))

;; ---- What the suite's own code calls

;; It clears the student's line, so that an error of the test's own is not given one.
(define (reached! site value)
  (set-progress-site! now site)
  (at 0 value))

(define (last-site)
  (progress-site now))

(define (note-use!)
  (set-progress-used?! now #t))

(define (failed message site)
  (hasheq 'outcome "failed" 'message message 'site site))

(define (raised->fields raised)
  (if (exn:fail:out-of-memory? raised)
      (hasheq 'outcome "memory")
      (raised-fields raised (plan-teaching? (progress-plan now)) (last-place))))

(define (lacks! name site)
  (halt! 'outcome "threw"
         'types '("exn:fail:contract:variable" "exn:fail:contract" "exn:fail" "exn")
         'message (format "~a is not defined" name)
         'lacks (symbol->string name)
         'site (or site (last-site))))

(define (does-not-compile! message site)
  (halt-with! (failed (format "The test does not compile: ~a" (first-line message)) site)))
