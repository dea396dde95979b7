#lang racket/base
;; Takes each of RackUnit's test cases as a test, and each check that stands outside one.

(require racket/list
         racket/string
         (only-in rackunit/private/check-info current-check-info location-info? location-info-value
                  pretty-info? pretty-info-value verbose-info?)
         rackunit/private/test
         "errors.rkt"
         "terms.rkt"
         "test-run.rkt")

(provide with-rackunit fold-tests current-site)

(define longest-value 400)

;; That of the `test-case` or its like that is being evaluated.
(define current-site (make-parameter #f))

;; The suites and test cases that have been run, and the names of the student's files.
(define current-folded (make-parameter #f))
(define current-own-files (make-parameter '()))

(define (with-rackunit own-files thunk)
  (define defined '())
  (define (watch! site value)
    (when (or (test-suite? value) (test-case? value))
      (set! defined (cons (cons site value) defined))))
  (define (take-now! name action)
    (void (take! '() name action)))
  (parameterize ([current-folded (make-hasheq)]
                 [current-own-files own-files]
                 [current-definition-watchers (cons watch! (current-definition-watchers))]
                 [current-test-case-around (λ (action) (take-now! (current-test-name) action))]
                 [current-check-around (λ (action) (take-now! #f action))])
    (thunk)
    ;; With no runner, the suites are meant for one that is elsewhere. The last may hold the others.
    (for ([entry (if (hash-empty? (current-folded)) defined '())])
      (unless (hash-ref (current-folded) (cdr entry) #f)
        (set-up! (car entry) (λ () (fold-tests (λ (result seed) seed) #f (cdr entry))))))))

;; As `fold-test-results`. Tests that `#:before` keeps from running have its failure.
(define (fold-tests combine seed test #:fdown [down #f] #:fup [up #f] #:run [_run #f])
  (struct state (suites obstacle seed))
  (define (enter suite name before after outer)
    (hash-set! (current-folded) suite #t)
    (define obstacle (state-obstacle outer))
    (unless obstacle
      (set-up! (last-site) (λ () (before) (void)) (λ (fields) (set! obstacle fields))))
    (state (append (state-suites outer) (if (equal? name "") '() (list name)))
           obstacle
           (if down (down name (state-seed outer)) (state-seed outer))))
  (define (leave suite name before after outer inner)
    (unless (state-obstacle inner)
      (set-up! (last-site) (λ () (after) (void)) void))
    (struct-copy state outer [seed (if up (up name (state-seed inner)) (state-seed inner))]))
  (define (visit test name action so-far)
    (define failure (take! (state-suites so-far) name action (state-obstacle so-far)))
    (define result (if failure (make-test-error name failure) (make-test-success name (void))))
    (struct-copy state so-far [seed (combine result (state-seed so-far))]))
  (hash-set! (current-folded) test #t)
  (state-seed (foldts-test-suite enter leave visit (state '() #f seed) test)))

;; An exception that stands for the test's failure, or #f.
(define (take! suites name action [obstacle #f])
  (define site (or (site-in (current-check-info)) (current-site)))
  (define (run)
    (parameterize ([current-check-around (λ (check) (check))]
                   [current-test-case-around (λ (inner) (inner))])
      (action)))
  (define (judged)
    (let/ec end
      (call-with-exception-handler (λ (raised) (end (describe raised))) (λ () (run) #f))))
  (cond [(inside-test?) (run) #f]
        ;; An assertion in the student's own code is none of the suite's tests.
        [(and site (member (car site) (current-own-files))) #f]
        [(take-test! suites name site (λ () (or obstacle (judged))))
         (exn:fail "the test failed" (current-continuation-marks))]
        [else #f]))

(define (site-in infos)
  (for/first ([info infos] #:when (location-info? (check-info-value info)))
    (define location (location-info-value (check-info-value info)))
    (cons (first location) (fourth location))))

(define (describe raised)
  (if (exn:test:check? raised)
      (failed (complaint raised) (or (site-in (exn:test:check-stack raised)) (last-site)))
      (raised->fields raised)))

(define (complaint failure)
  (define infos (exn:test:check-stack failure))
  (define (has? name) (ormap (λ (info) (eq? (check-info-name info) name)) infos))
  (define (told? info)
    (case (check-info-name info)
      [(name location expression message exn exception) #f]
      [(expected) (not (has? 'actual))]
      [(params) (not (or (has? 'actual) (has? 'message)))]
      [else (not (verbose-info? (check-info-value info)))]))
  (define messages
    (cons (exn-message failure)
          (for/list ([info infos] #:when (check-message? info))
            (format "~a" (check-info-value info)))))
  (define lines
    (append (filter non-empty-string? messages)
            (for/list ([info infos] #:when (told? info))
              (cond [(check-params? info)
                     (arguments-line infos (pretty-info-value (check-info-value info)))]
                    [(and (check-actual? info) (findf check-expected? infos))
                     => (λ (expected) (format "got ~a, expected ~a" (words info) (words expected)))]
                    [else (info-line info)]))))
  (string-join lines "\n"))

(define (arguments-line infos arguments)
  (format "~a does not hold~a~a"
          (cond [(findf check-name? infos) => check-info-value] [else "The check"])
          (if (null? arguments) "" " of ")
          (string-join (map (λ (value) (show value longest-value)) arguments) ", ")))

(define (info-line info)
  (format "~a: ~a" (check-info-name info) (words info)))

(define (words info)
  (let of-value ([value (check-info-value info)])
    (cond [(pretty-info? value) (show (pretty-info-value value) longest-value)]
          [(string-info? value) (string-info-value value)]
          [(nested-info? value) (string-join (map info-line (nested-info-values value)) ", ")]
          [(dynamic-info? value) (of-value ((dynamic-info-proc value)))]
          [else (without-copies (show value longest-value))])))
