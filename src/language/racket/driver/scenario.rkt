#lang racket/base
;; Takes the steps of a scenario, as DrRacket's interactions window would.

(require racket/list
         syntax/kerncase
         "console.rkt"
         "draws.rkt"
         "errors.rkt"
         "forms.rkt"
         "instrument.rkt"
         "left-out.rkt"
         "meter.rkt"
         "names.rkt"
         "request.rkt"
         "scope.rkt"
         "script.rkt"
         "source.rkt"
         "submission.rkt"
         "terms.rkt"
         "tests.rkt"
         "values.rkt")

(provide trial-places prepare-scenarios run-scenario)

;; For a value's own way of printing or comparing itself, which the step did not ask for.
(define most-showing-steps 200000)

(define (words-of target)
  (map string->symbol (hash-ref (hash-ref target 'scripts) 'words)))

;; Those of the set-up expressions that only try out what the cases use.
(define (trial-places submission target)
  (map form-place (trials-of (words-of target) (own-forms submission))))

(define (language)
  (source-language (current-source)))

;; Starts every library that a case may need, so that none is charged for it or stopped half-way.
(define (prepare-scenarios target)
  (for ([preamble (hash-ref (hash-ref target 'scripts) 'preambles)])
    (define whole (read-script "" (list (without-language-line preamble)) (language)))
    (when (script? whole)
      (open-scope! (remove-duplicates (append (words-of target) (script-free whole)) eq?))
      (for ([this (script-forms whole)] #:when (eq? (form-kind this) 'require))
        (with-handlers ([exn:fail? void])
          (take-form this '())))
      (expand '(let () 0)))))

(define (run-scenario request)
  (define steps (hash-ref request 'script_steps))
  (define this
    (read-script (without-language-line (hash-ref request 'preamble))
                 (map (λ (step) (hash-ref step 'code)) steps)
                 (language)))
  (when (unreadable-script? this)
    (block! "undecided"
            (unreadable-script-step this)
            (format "The scenario is not valid Racket, through no fault of the submission: ~a"
                    (unreadable-script-message this))))
  (define names (script-free this))
  (note-doubt! names (hash-ref request 'target))
  (open-scope! names)
  (define (take forms position)
    (catching position names
              (λ () (for/fold ([results #f]) ([each forms]) (take-form each names)))))
  (define failure (take (script-preamble this) #f))
  (cond [(hash? failure) failure]
        [else
         (forget-output! (current-console))
         (script-draws! (hash-ref request 'draws '()))
         (for ([step steps] [forms (script-steps this)] [position (in-naturals)])
           (type-in! (current-console) (hash-ref step 'stdin #f))
           (define ending (take forms position))
           (define report (if (hash? ending) ending (returned ending)))
           ((current-reporter) report (take-output! (current-console))))
         (hasheq 'outcome "returned")]))

(define (note-doubt! names target)
  (define submission (instance-submission (current-instance)))
  (define doubtful
    (doubtful-for-script names (words-of target) (own-forms submission) (omitted-forms submission)))
  (when doubtful
    (add-field! 'left_out (not-run-story doubtful))))

(define (block! kind position message)
  (apply halt! 'outcome "blocked" 'kind kind 'message message (if position (list 'step position) '())))

;; The list of the form's values, or #f for a definition.
(define (take-form this names)
  (define stx (namespace-syntax-introduce (form-syntax this)))
  (at 0 #f)
  (cond [(eq? (form-kind this) 'require) (require-into-scope! (cadr (syntax->datum stx)) names) #f]
        [(teaching-check? stx) (insist (head-of stx) (run-teaching-check stx)) #f]
        [else (with-raising-checks (λ () (evaluate-top stx)))]))

;; Left to itself, a check that fails would only be recorded.
(define (insist check result)
  (at 0 #f)
  (unless (equal? result "passed")
    (error (format "~a ~a" check result))))

;; Each part of a `begin` must be evaluated before the next can be expanded.
(define (evaluate-top stx)
  (define top (disarmed (expand-syntax-to-top-form stx)))
  (define (evaluate)
    ;; Each call clears the student's line, so that the step's own error is not given one.
    (define probed (instrument (expand-syntax top) (λ (part) (and (from-script? part) 0)) #f #f))
    (call-with-values (λ () (call-with-continuation-prompt (λ () (eval-syntax probed)))) list))
  (kernel-syntax-case top #f
    [(begin . parts) (for/last ([part (syntax->list #'parts)]) (evaluate-top part))]
    [(define-values . _) (evaluate) #f]
    [(define-syntaxes . _) (evaluate) #f]
    [_ (evaluate)]))

;; What `thunk` gives, or the fields that report what it raised.
(define (catching position names thunk)
  ;; Only where it was raised can one tell whose code was running, and on which line.
  (define place #f)
  (define (note! raised)
    (set! place (last-place))
    (if (or (helper-running?) (exn:fail:out-of-memory? raised))
        ((uncaught-exception-handler) raised)
        raised))
  (with-handlers ([(λ (_) #t) (λ (raised) (describe raised place position names))])
    (call-with-exception-handler note! thunk)))

(define (describe raised place position names)
  (define lacking (missing-name raised))
  ;; The first is as for `match` or `struct-copy` with a struct that the student does not have.
  (cond [(and (exn:fail:syntax? raised) (not place))
         (block! "does-not-compile" position (first-line (raised-message raised #f)))]
        [else
         (define fields (raised-fields raised (teaching? (language)) place))
         (if (and (not place) (memq lacking names))
             (hash-set* fields
                        'lacks (symbol->string lacking)
                        'message (format "~a is not defined" lacking))
             fields)]))

(define missing-member
  #px"^[^\n]*(?:no such method|not have the requested field)\n +\\w+ name: (\\S+)")

(define (missing-name raised)
  (define member (and (exn:fail? raised) (regexp-match missing-member (exn-message raised))))
  (cond [member (string->symbol (cadr member))]
        [else (and (exn:fail:contract:variable? raised) (exn:fail:contract:variable-id raised))]))

(define (returned results)
  (define value
    (cond [(not (pair? results)) (void)]
          [(null? (cdr results)) (car results)]
          [else (list->vector results)]))
  (if (void? value)
      (hasheq 'outcome "returned" 'void #t)
      (hasheq 'outcome "returned" 'value (encode (in-plain-terms value)))))

(define (encode value)
  (define json
    (parameterize ([current-output-port (discarding-port)])
      (run-limited (struct-copy budget (request-budget (current-request)) [steps most-showing-steps])
                   (λ () (value->json value))
                   (λ (_) (hasheq)))))
  (if (stopped? json) (hasheq 'other (format "#<~a>" (or (object-name value) "value"))) json))
