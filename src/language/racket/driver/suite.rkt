#lang racket/base
;; Loads a suite beside a submission, and runs fresh copies of the two for each request.

(require racket/list
         "compile.rkt"
         "forms.rkt"
         "left-out.rkt"
         "meter.rkt"
         "modules.rkt"
         "names.rkt"
         "request.rkt"
         "source.rkt"
         "submission.rkt"
         "suite-files.rkt"
         "suite-modules.rkt"
         "suite-names.rkt"
         "terms.rkt"
         "test-headings.rkt"
         "test-run.rkt"
         "trace.rkt")

(provide serve-suite)

;; `trials` are the places of the submission's expressions that only try out what the tests use.
(struct loaded-suite (files trials plan))

(define loaded (make-weak-hasheq))

(define (serve-suite submission request)
  (define this (hash-ref! loaded submission (λ () (load-suite submission request))))
  (if (equal? (hash-ref request 'op) "suite")
      (run this submission)
      (hasheq 'outcome "returned")))

;; ---- Loading

(define (load-suite submission request)
  (define described (hash-ref (hash-ref request 'target) 'suite))
  (define students? (hash-ref described 'is_students))
  (define files
    (for/list ([file (hash-ref described 'files)]
               [position (in-naturals)]
               #:unless (regexp-match? #rx"(^|/)lib-grade[.]rkt$" (hash-ref file 'name)))
      (with-handlers ([exn:fail? (refusal students? (hash-ref file 'name))])
        (read-suite-file file position))))
  (define folder (instance-folder (instantiate submission (λ () (all-places submission)))))
  (define linked
    (for/list ([file files])
      (define language (source-language (suite-file-source file)))
      (when (own-definitions? (suite-file-source file))
        (refuse! students? (suite-file-name file) (format "tests in ~a are not supported" language)))
      (module-declared? language #t)
      (link-suite-file file files submission folder students?)))
  (define forms (compile-all! files linked submission folder students?))
  (define words (remove-duplicates (append-map suite-file-words files) eq?))
  (define index (make-index files))
  (note-resting-memory!)
  (loaded-suite files
                (map form-place (trials-of words (own-forms submission)))
                (plan index students?
                      (ormap (compose1 teaching? source-language)
                             (cons (submission-source submission) (map suite-file-source files)))
                      (finisher submission index words linked forms students?)
                      (make-hash))))

(define (all-places submission)
  (map form-place (filter form-syntax (own-forms submission))))

;; What a student's file may have caused is for a person to look at. The rest is the course's fault.
(define (refuse! undecided? name reason)
  (define message (format "~a cannot be run: ~a" name reason))
  (if undecided?
      (halt! 'outcome "blocked" 'kind "undecided" 'message message)
      (halt! 'outcome "fault" 'message message)))

(define ((refusal undecided? name) failure)
  (refuse! undecided? name (exn-message failure)))

;; Each file is compiled when the first that requires it is. Gives all their forms.
(define (compile-all! files linked submission folder students?)
  (define all-forms '())
  (define (compile-tests file links)
    (define-values (forms code)
      (with-handlers ([exn:fail? (refusal #t (suite-file-name file))])
        (compile-suite-file file links (and students? (own-forms submission)))))
    (for ([this forms] #:when (and (form-defect this) (not students?)))
      (when (or (not (form-syntax this)) (eq? (form-kind this) 'require))
        (refuse! #f (format "~a:~a" (suite-file-name file) (defect-line (form-defect this)))
                 (defect-message (form-defect this)))))
    (set! all-forms (append forms all-forms))
    code)
  (define (once compile-it)
    (define code #f)
    (λ ()
      (unless code
        (set! code (parameterize ([current-module-declare-name #f]) (compile-it))))
      code))
  (set-submission-companions!
   submission
   (for/fold ([modules (hash)]) ([file files] [links linked])
     (hash-set* modules
                (bridge-name file) (once (λ () (compile-bridge file links)))
                (suite-file-module file) (once (λ () (compile-tests file links))))))
  (for ([file files])
    (module-declared? (module-in folder (suite-file-module file)) #t)
    (start-imports ((hash-ref (submission-companions submission) (suite-file-module file)))))
  (start-libraries submission)
  (for ([framework (frameworks)])
    (dynamic-require framework #f))
  all-forms)

(define (frameworks)
  (append (if (module-declared? 'test-engine/test-engine #f) '(fairmark/test-engine) '())
          (if (module-declared? 'fairmark/rackunit-run #f) '(fairmark/rackunit-run) '())))

;; ---- Reports

;; Completes the fields of each test's report.
(define (finisher submission index words linked forms students?)
  (define defined (append-map form-names forms))
  (define takes-names?
    (for*/or ([links linked] [name (hash-keys (linking-taken links))]) (not (memq name defined))))
  (define (taken? name) (ormap (λ (links) (hash-ref (linking-taken links) name #f)) linked))
  (define doubtful (append-map linking-doubtful linked))
  (define set-up (doubtful-for-script words words (own-forms submission) (omitted-forms submission)))
  (define lost-library
    (for/first ([cause (filter-map form-defect forms)] #:when (eq? (defect-kind cause) 'undecided))
      (defect-message cause)))
  (define (doubt site)
    (define words (quoted-symbols index site))
    (define name (findf (λ (name) (memq name doubtful)) words))
    ;; With nothing else of the submission's in the test, it can only mean theirs.
    (cond [(and name (not (equal? (filter taken? words) (list name))))
           (format "The test may mean Racket's ~a or the submission's, which is not provided" name)]
          [set-up (not-run-story set-up)]
          [else #f]))
  (define (outcome-of fields site used?)
    (cond [(and lost-library (hash-has-key? fields 'lacks))
           (hasheq 'outcome "blocked" 'kind "undecided"
                   'message (format "~a, and ~a" (hash-ref fields 'message) lost-library))]
          [(not (equal? (hash-ref fields 'outcome) "returned"))
           (with-known fields 'shown (quotation index site) 'left_out (doubt site))]
          ;; Otherwise a library's function of the same name, or the suite's own, would earn marks.
          [(not (or takes-names? used? students?))
           (hasheq 'outcome "blocked" 'kind "not-found"
                   'message (format "The tests use nothing that ~a defines."
                                    (source-name (submission-source submission))))]
          [else fields]))
  (λ (fields site used?)
    (define seen (reentered (λ (place) (locate submission place))))
    (start-trace! (hash-ref (current-request) 'cut '()))
    (with-known (outcome-of fields site used?) 'reentered (and (pair? seen) seen))))

(define (with-known fields . more)
  (cond [(null? more) fields]
        [else (apply with-known
                     (if (second more) (hash-set fields (first more) (second more)) fields)
                     (cddr more))]))

;; ---- Running

(define (run this submission)
  (define files (loaded-suite-files this))
  (define for-beginners? (ormap (compose1 teaching? source-language suite-file-source) files))
  (when for-beginners?
    (error-value->string-handler show))
  (current-instance (instantiate submission (λ () (loaded-suite-trials this))))
  (define (start! module)
    (set-up! #f (λ () (dynamic-require module #f)) void))
  (define (start-files!)
    (for ([file files])
      (define path (module-in (instance-folder (current-instance)) (suite-file-module file)))
      (start! path)
      (when (pair? (suite-file-submodules file))
        (start! `(submod ,path test)))))
  (define (under framework thunk)
    (case framework
      [(fairmark/test-engine)
       (λ () ((dynamic-require framework 'with-test-engine) for-beginners? thunk))]
      [else
       (define names (map (λ (own) (source-name (unit-source (cdr own)))) (own-files submission)))
       (λ () ((dynamic-require framework 'with-rackunit) names thunk))]))
  (run-suite (loaded-suite-plan this) (foldl under start-files! (frameworks))))
