#lang racket/base
;; Speaks the protocol of docs/drivers.md for one submission.

(require json
         "console.rkt"
         "draws.rkt"
         "errors.rkt"
         "meter.rkt"
         "modules.rkt"
         "names.rkt"
         "operations.rkt"
         "request.rkt"
         "source.rkt"
         "submission.rkt"
         "terms.rkt"
         "trace.rkt"
         ;; Loaded now, so that no case is charged for it when a helper requires `fairmark`.
         (only-in "main.rkt"))

;; Each case leaves a copy of the module behind, which must not eat into a later case's memory.
(define most-requests 500)

(define replies (current-error-port))

(define (reply! fields)
  (write-string (format "\n@fairmark ~a\n" (jsexpr->string fields)) replies)
  (flush-output replies))

(define (serve)
  (install-loader!)
  (reply! (hasheq 'id "ready"))
  (for ([line (in-lines)] [served (in-naturals)])
    (define request (string->jsexpr line))
    (define fields (answer request))
    (define spent? (> served most-requests))
    (reply! (hash-set* fields 'id (hash-ref request 'id) 'spent spent?))))

(define (answer request)
  (define target (hash-ref request 'target))
  (define console (console-for request))
  (define complaints
    (and (hash-ref request 'keep_stderr #f) (make-console (hash-ref request 'output_bytes) #t)))
  (define draws (expect-draws! (hash-has-key? request 'draws)))
  (define gathered (make-hasheq))
  (define (report-step! fields printed)
    (define step (merge (with-place fields (loaded-for target)) printed))
    (announce! 'step step))
  (define (announce! field value)
    (reply! (hasheq 'id (hash-ref request 'id) field value)))
  (start-trace! (hash-ref request 'cut '()))
  (define result
    (parameterize ([current-console console]
                   [current-input-port (console-in console)]
                   [current-output-port (console-out console)]
                   [current-error-port (if complaints (console-out complaints) (discarding-port))]
                   [current-environment-variables
                    (environment-variables-copy (current-environment-variables))]
                   [current-inspector student-inspector]
                   [current-pseudo-random-generator (seeded-generator (hash-ref request 'seed))]
                   [current-draws draws]
                   [error-print-source-location #f]
                   [current-request request]
                   [current-reporter report-step!]
                   [current-herald announce!]
                   [current-fields gathered])
      (run-limited (request-budget request)
                   (λ () (perform request))
                   (λ (raised) (describe-raised raised target)))))
  (define fields (if (stopped? result) (stopped-fields result) result))
  (when (member (hash-ref fields 'outcome) '("memory" "deep"))
    (collect-garbage))
  (when complaints
    (hash-set! gathered 'stderr (bytes->text (take-bytes! complaints))))
  (when (and draws (missed-draw? draws))
    (hash-set! gathered 'left_out "A library drew a random number that the case could not script"))
  (merge (with-locations fields (loaded-for target)) gathered (printed-fields console request)))

(define (merge fields . others)
  (for*/fold ([fields fields]) ([more others] [(key value) more])
    (hash-set fields key value)))

(define (console-for request)
  (define limit (hash-ref request 'output_bytes))
  (define op (hash-ref request 'op))
  (define room (if (member op '("main" "scenario")) limit (hash-ref request 'keep_bytes 0)))
  (define console (make-console room (>= room limit)))
  (when (equal? op "main")
    (define encoded (hash-ref request 'stdin_bytes #f))
    (type-in! console (if encoded
                          ((base64 'base64-decode) (string->bytes/latin-1 encoded))
                          (hash-ref request 'stdin))))
  console)

(define (printed-fields console request)
  (cond [(hash-ref request 'binary_stdout #f)
         (hasheq 'stdout_bytes (bytes->text ((base64 'base64-encode) (take-bytes! console) #"")))]
        [(or (equal? (hash-ref request 'op) "main") (hash-has-key? request 'keep_bytes))
         (take-output! console)]
        [else (hasheq)]))

(define (base64 name)
  (dynamic-require 'net/base64 name))

(define (describe-raised raised target)
  (define submission (loaded-for target))
  (define for-beginners?
    (and submission (teaching? (source-language (submission-source submission)))))
  (cond [(exn:fail:out-of-memory? raised) (hasheq 'outcome "memory")]
        [(helper-running?)
         (hasheq 'outcome "fault"
                 'message (format "a helper failed: ~a" (raised-message raised for-beginners?)))]
        [(not submission) (unloadable raised (hash-ref (car (hash-ref target 'files)) 'name))]
        [else (raised-fields raised for-beginners? (last-place))]))

;; Only an error in the student's text is surely theirs. Any other is for a person to look at.
(define (unloadable raised name)
  (define lines
    (for/list ([place (if (exn:srclocs? raised) ((exn:srclocs-accessor raised) raised) '())]
               #:when (and (equal? (srcloc-source place) name) (srcloc-line place)))
      (srcloc-line place)))
  (define reason (first-line (raised-message raised #f)))
  (define at (for/list ([line lines]) (hasheq 'file name 'line line)))
  (if (and (pair? lines) (not (exn:missing-module? raised)))
      (hasheq 'outcome "compile-error" 'message reason 'at at)
      (hasheq 'outcome "blocked"
              'kind "undecided"
              'message (format "~a cannot be loaded: ~a" name reason)
              'at at)))

(define (with-place fields submission)
  (define place (and submission (hash-ref fields 'place #f)))
  (define plain (hash-remove fields 'place))
  (if place (hash-set plain 'at (locate submission place)) plain))

(define (with-locations fields submission)
  (define placed (with-place fields submission))
  (if submission
      (hash-set placed 'reentered (reentered (λ (place) (locate submission place))))
      placed))

(module+ main
  (serve))
