#lang racket/base
;; Speaks the protocol of docs/drivers.md for one submission.

(require json
         "console.rkt"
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

(define (serve)
  (define (reply! fields)
    (write-string (format "\n@fairmark ~a\n" (jsexpr->string fields)) (current-error-port))
    (flush-output (current-error-port)))
  (install-loader!)
  (reply! (hasheq 'id "ready"))
  (for ([line (in-lines)] [served (in-naturals)])
    (define request (string->jsexpr line))
    (define fields (answer request))
    (define spent? (> served most-requests))
    (reply! (hash-set* fields 'id (hash-ref request 'id) 'spent spent?))))

(define (answer request)
  (define target (hash-ref request 'target))
  (define-values (in out printed)
    (if (equal? (hash-ref request 'op) "main")
        (make-console (hash-ref request 'stdin) (hash-ref request 'output_bytes))
        (make-unattended-console (hash-ref request 'keep_bytes #f))))
  (define gathered (make-hasheq))
  (start-trace! (hash-ref request 'cut '()))
  (define result
    (parameterize ([current-input-port in]
                   [current-output-port out]
                   [current-error-port (discarding-port)]
                   [current-environment-variables
                    (environment-variables-copy (current-environment-variables))]
                   [current-inspector student-inspector]
                   [current-pseudo-random-generator (seeded-generator (hash-ref request 'seed))]
                   [error-print-source-location #f]
                   [current-request request]
                   [current-fields gathered])
      (run-limited (request-budget request)
                   (λ () (perform request))
                   (λ (raised) (describe-raised raised target)))))
  (define fields (if (stopped? result) (stopped-fields result) result))
  (when (member (hash-ref fields 'outcome) '("memory" "deep"))
    (collect-garbage))
  (for*/fold ([reply (with-locations fields (loaded-for target))])
             ([more (list gathered (printed))] [(key value) more])
    (hash-set reply key value)))

(define (describe-raised raised target)
  (define submission (loaded-for target))
  (define message
    (raised-message raised
                    (and submission (teaching? (source-language (submission-source submission))))))
  (cond [(exn:fail:out-of-memory? raised) (hasheq 'outcome "memory")]
        [(helper-running?) (hasheq 'outcome "fault" 'message (format "a helper failed: ~a" message))]
        [(not submission) (unloadable raised (hash-ref (car (hash-ref target 'files)) 'name))]
        [else (hasheq 'outcome "threw" 'types (raised-types raised)
                      'message message 'place (last-place))]))

;; Only an error in the student's text is surely theirs. Any other is for a person to look at.
(define (unloadable raised name)
  (define lines
    (for/list ([place (if (exn:srclocs? raised) ((exn:srclocs-accessor raised) raised) '())]
               #:when (and (equal? (srcloc-source place) name) (srcloc-line place)))
      (srcloc-line place)))
  (define reason (car (regexp-split #rx"\n" (raised-message raised #f))))
  (define at (for/list ([line lines]) (hasheq 'file name 'line line)))
  (if (and (pair? lines) (not (exn:missing-module? raised)))
      (hasheq 'outcome "compile-error" 'message reason 'at at)
      (hasheq 'outcome "blocked"
              'kind "undecided"
              'message (format "~a cannot be loaded: ~a" name reason)
              'at at)))

(define (with-locations fields submission)
  (define place (hash-ref fields 'place #f))
  (define plain (hash-remove fields 'place))
  (cond [(not submission) plain]
        [else (hash-set (if place (hash-set plain 'at (locate submission place)) plain)
                        'reentered
                        (reentered (λ (place) (locate submission place))))]))

(module+ main
  (serve))
