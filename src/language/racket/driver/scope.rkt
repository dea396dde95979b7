#lang racket/base
;; The namespace of a scenario. Its definitions are its own. Any other name is the helpers', else
;; the student's, else that of a library which it requires, else the student's language's, else a
;; provided file's, else Racket's.

(require racket/list
         "expression.rkt"
         "libraries.rkt"
         "macros.rkt"
         "modules.rkt"
         "names.rkt"
         "source.rkt"
         "submission.rkt")

(provide open-scope! require-into-scope!)

(define-namespace-anchor here)

(define (restricted?)
  (teaching? (source-language (current-source))))

;; The student's files that the scenario has required. What they provide comes before what they
;; define, since it may be renamed or have a contract.
(define current-required (make-parameter '()))

;; Makes it the current namespace, with these names in it.
(define (open-scope! names)
  (current-namespace (namespace-anchor->empty-namespace here))
  (current-required '())
  (namespace-require 'racket/base)
  (define language (student-namespace))
  ;; A teaching language's `define` or `lambda` would refuse much that a scenario may write.
  (define (language-has? name)
    (and (binding-in language name) (not (and (restricted?) (eq? (racket-export name) 'macro)))))
  (define-values (usual others) (partition language-has? (filter-not own-home names)))
  (define-values (provided rest) (partition provided-home others))
  (define missing (filter-not (λ (name) (binding-in (current-namespace) name)) rest))
  (import! 'racket (filter racket-export missing))
  (import! '2htdp/image (filter image-name? (filter-not racket-export missing)))
  (alias! usual (λ (_) language))
  (alias! provided provided-home)
  (claim-own! names))

(define (import! library names)
  (when (pair? names)
    (namespace-require `(only ,library ,@names))))

(define (claim-own! names)
  (alias! (filter own-home names) own-home)
  (for ([path (current-required)] #:unless (restricted?))
    (import! path (filter (λ (name) (memq name names)) (exported-names path))))
  (for ([name names] #:when (hash-ref (current-helpers) name #f))
    (namespace-set-variable-value! name ((hash-ref (current-helpers) name)) #t)))

;; The namespace of the first of the student's files that has the name as the submission's own.
(define (own-home name)
  (for*/first ([path (own-paths (current-instance))]
               [home (in-value (namespace-of path))]
               #:when (made-in? home name))
    home))

(define (provided-home name)
  (define path (provided-path (current-instance) name))
  (and path (namespace-of path)))

(define namespaces (make-ephemeron-hasheq))

(define (namespace-of path)
  (hash-ref! (hash-ref! namespaces (current-instance) make-hash)
             path
             (λ () (dynamic-require path #f) (module->namespace path))))

(define (alias! names home-of)
  (define pairs
    (for*/list ([name names]
                [own (in-value (namespace-symbol->identifier name))]
                [other (in-value (identifier-in (home-of name) name))]
                #:unless (free-identifier=? own other))
      (list own other)))
  ;; `eval` would put the targets in this namespace's scope as well as their own.
  (when (pair? pairs)
    (eval-syntax #`(fairmark:alias #,@pairs))))

;; The student's file may have any name, and need not provide anything. `names` are as above.
(define (require-into-scope! spec names)
  (define instance (current-instance))
  (define (students? part) (and (string? part) (not (path-named instance part #t))))
  (define (located part)
    (cond [(string? part)
           `(file ,(path->string (or (path-named instance part #f) (instance-path instance))))]
          [(and (list? part) (pair? part) (not (memq (car part) '(lib file planet))))
           (map located part)]
          [else part]))
  (define only-some? (and (list? spec) (> (length spec) 1) (eq? (car spec) 'only-in)))
  (define file (if only-some? (cadr spec) spec))
  (if (students? file)
      (current-required (cons (located file) (current-required)))
      (eval `(,#'require ,(located spec))))
  (claim-own! names))
