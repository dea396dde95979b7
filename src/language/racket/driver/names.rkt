#lang racket/base
;; Finds the student's definitions by name, and says what is wrong when one is not there.

(require racket/list
         "assemble.rkt"
         "forms.rkt"
         "libraries.rkt"
         "macros.rkt"
         "meter.rkt"
         "source.rkt"
         "submission.rkt")

(provide current-instance
         current-source
         current-forms
         student-namespace
         defines?
         student-value
         library-value
         missing!
         call-student
         call-helper
         helper-running?)

(define current-instance (make-parameter #f))

(define (current-submission) (instance-submission (current-instance)))
(define (current-source) (submission-source (current-submission)))
(define (current-forms) (submission-forms (current-submission)))
(define (student-namespace) (module->namespace (instance-path (current-instance))))

;; Whose code is innermost decides whether an error is the student's or the grader's.
(define whose (make-continuation-mark-key))

(define (call-student function . arguments)
  (with-continuation-mark whose 'student (apply function arguments)))

(define (call-helper function . arguments)
  (with-continuation-mark whose 'helper (apply function arguments)))

(define (helper-running?)
  (eq? (continuation-mark-set-first #f whose) 'helper))

(define (definition-of name)
  (findf (λ (this) (memq name (form-names this))) (current-forms)))

(define (defines? name)
  (and (or (hash-ref (instance-names (current-instance)) name #f)
           (definition-of name)
           (made-in-submission? name))
       #t))

;; By one of the student's macros, or in another of their files.
(define (made-in-submission? name)
  (define binding
    (parameterize ([current-namespace (student-namespace)])
      (identifier-binding (namespace-symbol->identifier name))))
  (and (pair? binding)
       (let ([home (resolved-module-path-name (module-path-index-resolve (car binding)))])
         (and (path? home) (not (file-exists? home))))))

;; A function comes back wrapped, to check the number of its arguments.
(define (student-value name)
  (define broken
    (findf (λ (this) (and (form-defect this) (memq name (form-names this)))) (current-forms)))
  (define thunk (hash-ref (instance-names (current-instance)) name #f))
  (define value
    (cond [broken (apply halt! (defect-fields (current-source) name (form-defect broken)))]
          [thunk (call-student thunk)]
          [(defines? name) (call-student library-value name (λ () (missing! name)))]
          [else (missing! name)]))
  (if (procedure? value)
      (procedure-rename (λ arguments
                          (check-arity name value (length arguments))
                          (apply call-student value arguments))
                        name)
      value))

;; Any name that the student's code could use.
(define (library-value name otherwise)
  (define namespace (student-namespace))
  (define (through-macro)
    (with-handlers ([exn:fail:syntax? (λ (_) (otherwise))]
                    [exn:fail:contract:variable? (λ (_) (otherwise))])
      (eval (datum->syntax #f (list #'fairmark:value name)) namespace)))
  (cond [(parameterize ([current-namespace namespace])
           (identifier-binding (namespace-symbol->identifier name)))
         (namespace-variable-value name #t through-macro namespace)]
        [(image-name? name) (dynamic-require '2htdp/image name)]
        [else (otherwise)]))

(define (file-name)
  (source-name (current-source)))

(define (block! kind message culprit)
  (define line
    (cond [(not culprit) #f]
          [(form-syntax culprit) => syntax-line]
          [else (defect-line (form-defect culprit))]))
  (halt! 'outcome "blocked"
         'kind kind
         'message message
         'at (if line (list (hasheq 'file (file-name) 'line line)) '())))

(define (check-arity name function count)
  (unless (procedure-arity-includes? function count)
    (define (arguments count) (format "~a argument~a" count (if (eqv? count 1) "" "s")))
    (define arity (procedure-arity function))
    (block! "near-miss"
            (format "~a must take ~a~a" name (arguments count)
                    (if (integer? arity) (format ", but takes ~a" arity) ""))
            (definition-of name))))

(define (missing! name)
  (define functions (filter (λ (this) (eq? (form-kind this) 'function)) (current-forms)))
  (define (find-by alike?)
    (define (meant? other) (alike? (symbol->string name) (symbol->string other)))
    (findf (λ (this) (ormap meant? (form-names this))) functions))
  (define near (or (find-by respelled?) (find-by extended?)))
  (define lost
    (findf (λ (this) (and (not (form-syntax this)) (null? (form-names this)))) (current-forms)))
  (cond [near (block! "near-miss"
                      (format "~a defines ~a, but the function must be named ~a"
                              (file-name) (car (form-names near)) name)
                      near)]
        [lost (block! "not-found"
                      (format "~a does not define ~a, and part of it cannot be read: ~a"
                              (file-name) name (defect-message (form-defect lost)))
                      lost)]
        [else (block! "not-found" (format "~a does not define ~a" (file-name) name) #f)]))

(define (respelled? wanted found)
  (define (letters text) (regexp-replace* #rx"[-_?!]" (string-downcase text) ""))
  (define (sorted text) (sort (string->list (letters text)) char<?))
  (define swapped? (equal? (sorted wanted) (sorted found)))
  (<= (edit-distance (letters wanted) (letters found))
      (if swapped? 2 (min 2 (quotient (string-length (letters wanted)) 4)))))

;; As `tree-size` is to `size`. One more word is allowed, and a predicate must stay one.
(define (extended? wanted found)
  (define (words text) (regexp-match* #px"[^-_?!]+" (string-downcase text)))
  (define (predicate? text) (regexp-match? #rx"[?]$" text))
  (define-values (few many) (values (words wanted) (words found)))
  (and (eq? (predicate? wanted) (predicate? found))
       (= (length many) (add1 (length few)))
       (or (equal? few (cdr many)) (equal? few (drop-right many 1)))))

(define (edit-distance one other)
  (last (for/fold ([above (range (add1 (string-length other)))])
                  ([char one] [row (in-naturals 1)])
          (reverse (for/fold ([cells (list row)])
                             ([against other] [diagonal above] [up (cdr above)])
                     (cons (min (add1 (car cells))
                                (add1 up)
                                (+ diagonal (if (eqv? char against) 0 1)))
                           cells))))))
