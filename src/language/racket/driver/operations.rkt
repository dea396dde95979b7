#lang racket/base
;; What each request of the protocol does. These run under the request's limits, and give the
;; fields of the reply.

(require racket/list
         racket/string
         "console.rkt"
         "draws.rkt"
         "expression.rkt"
         "forms.rkt"
         "helpers.rkt"
         "libraries.rkt"
         "meter.rkt"
         "names.rkt"
         "request.rkt"
         "source.rkt"
         "submission.rkt"
         "terms.rkt"
         "tests.rkt"
         "values.rkt")

(provide perform loaded-for)

;; Problems that need the same files share one compilation.
(define loaded (make-hash))

(define (key-of target)
  (map (λ (key) (hash-ref target key #f)) '(files mode trace suite)))

(define (loaded-for target)
  (hash-ref loaded (key-of target) #f))

(define (perform request)
  (define target (hash-ref request 'target))
  (define op (hash-ref request 'op))
  (define submission (hash-ref! loaded (key-of target) (λ () (load target request))))
  (cond [(equal? (hash-ref target 'mode) "program")
         (when (equal? op "main")
           (current-command-line-arguments (list->vector (hash-ref request 'argv '())))
           (script-draws! (hash-ref request 'draws '()))
           (run-program submission))
         (returned (void))]
        [(suite? target)
         (current-structs (submission-structs submission))
         ((dynamic-require 'fairmark/suite 'serve-suite) submission request)]
        [else
         (current-structs (submission-structs submission))
         (error-value->string-handler show)
         (define (trials)
           (if (scenarios? target) ((for-scenarios 'trial-places) submission target) '()))
         (current-instance (instantiate submission trials))
         (current-helpers (instantiate-helpers (hash-ref target 'helper_folder)
                                               (hash-ref target 'helpers)))
         (operate-before submission request)
         (operate submission request)]))

;; Loaded on first use, so that calls and programs start no later for it.
(define (for-scenarios name)
  (dynamic-require 'fairmark/scenario name))

(define (scenarios? target)
  (equal? (hash-ref target 'mode) "scenarios"))

(define (suite? target)
  (equal? (hash-ref target 'mode) "suite"))

(define (operate submission request)
  (define target (hash-ref request 'target))
  (forget-output! (current-console))
  (type-in! (current-console) (hash-ref request 'input #f))
  (script-draws! (hash-ref request 'draws '()))
  (case (hash-ref request 'op)
    [("load") (when (scenarios? target)
                ((for-scenarios 'prepare-scenarios) target)
                (note-resting-memory!))
              (returned (void))]
    [("scenario") ((for-scenarios 'run-scenario) request)]
    [("call") (call (hash-ref target 'function) request)]
    [("eval") (returned (evaluate (read-expression submission (hash-ref request 'expr))))]
    [("tests") (tested (hash-ref request 'function) request)]))

;; Each operation that the request is to follow is a case of its own to the helpers, and leaves the
;; random numbers as it found them.
(define (operate-before submission request)
  (define draws (pseudo-random-generator->vector (current-pseudo-random-generator)))
  (for ([operation (hash-ref request 'before '())])
    (define earlier
      (for/fold ([earlier request]) ([(key value) operation]) (hash-set earlier key value)))
    (parameterize ([current-request earlier]
                   [current-fields (make-hasheq)]
                   [current-pseudo-random-generator (vector->pseudo-random-generator draws)])
      (with-handlers ([(λ (_) #t) void])
        (operate submission earlier)))))

(define (load target request)
  (when (suite? target)
    (watch-test-libraries!))
  (begin0 (load-submission (hash-ref target 'files)
                           (string->symbol (hash-ref target 'mode))
                           (hash-ref target 'trace)
                           (request-budget request))
          (note-resting-memory!)))

(define (returned value [type "any"])
  (hasheq 'outcome "returned" 'value (value->json value type)))

(define (read-expression submission text)
  (define data
    (with-handlers ([exn:fail:read? (λ (_) '())])
      (with-reader-of (source-language (submission-source submission))
                      (λ () (for/list ([datum (in-port read (open-input-string text))]) datum)))))
  (unless (= (length data) 1)
    (halt! 'outcome "fault" 'message (format "a case's expr is not one Racket expression: ~a" text)))
  (car data))

(define (call function request)
  (define spellings (spellings-of function))
  (define (helper? name) (hash-ref (current-helpers) name #f))
  (define name (or (findf helper? spellings) (findf defines? spellings) (missing! (car spellings))))
  (define type (hash-ref function 'returns))
  ;; A function that returns nothing changes its arguments, or else prints or writes them.
  (define in-place? (equal? type "void"))
  (define as-vectors?
    (and in-place?
         (or (hash-ref request 'watch #f) (helper? name) (takes-vectors? name))
         (not (changes-pairs? name))))
  (define arguments
    (for/list ([argument (json->value (hash-ref request 'args))])
      (if (and as-vectors? (list? argument)) (list->vector argument) argument)))
  (when (or in-place? (not (eq? name (car spellings))) (memq #f (flatten arguments)))
    (add-field! 'shown (show-call name arguments)))
  (define procedure (evaluate name))
  (unless (procedure? procedure)
    (not-a-function! name))
  (define results (call-with-values (λ () (apply procedure arguments)) list))
  (define reply (returned (if (= (length results) 1) (car results) (list->vector results)) type))
  (if (hash-ref request 'watch #f)
      (hash-set reply 'args (map value->json arguments (hash-ref function 'parameters)))
      reply))

;; Some readers, as R5RS's does, put what the student wrote in lower case.
(define (spellings-of function)
  (define names (hash-ref function 'names))
  (define (written? name) (string-contains? (source-text (current-source)) name))
  (define folded (if (source-foreign? (current-source)) (filter written? names) '()))
  (map string->symbol (append names (map string-foldcase folded))))

(define (changes-pairs? name)
  (and (mutable-lists?) (defines? name) (not (reaches? name #rx"^vector-(set|fill)!$"))))

;; It uses vectors, and makes none of its own.
(define (takes-vectors? name)
  (and (reaches? name #rx"^(in-vector$|vector-)")
       (not (reaches? name #rx"^(list->|make-|build-|for/)?vector$"))))

(define (reaches? name pattern)
  (for*/or ([this (current-forms)]
            #:when (memq name (form-names this))
            [other (in-hash-keys ((reach (current-forms)) this))])
    (regexp-match? pattern (symbol->string other))))

(define (show-call name arguments)
  (format "(~a~a)" name
          (apply string-append (map (λ (it) (string-append " " (show it))) arguments))))

(define (tested function request)
  (hasheq 'outcome "tested" 'tests (run-tests (string->symbol function) (request-budget request))))
