#lang racket/base
;; The forms that are put into a file of tests, so that what goes wrong in one part costs no other.

(require (for-syntax racket/base
                     syntax/kerncase)
         "macros.rkt"
         "names.rkt"
         "request.rkt"
         "test-run.rkt")

(provide (rename-out [module* fairmark:submodule] [require fairmark:import])
         fairmark:bridge
         fairmark:insist
         fairmark:begin-tests
         fairmark:fixture
         fairmark:form
         fairmark:turn
         fairmark:seeded
         fairmark:guarded
         fairmark:broken-test
         (for-syntax site-here))

(define-for-syntax (site-here stx)
  (cons (syntax-source stx) (syntax-position stx)))

;; ---- The submission's names

(define-syntax (fairmark:bridge stx)
  (syntax-case stx ()
    [(_ language ((name module export) ...) ((absent wanted) ...))
     (with-syntax ([(own ...) (generate-temporaries #'(name ...))]
                   [top (datum->syntax #'language '#%top)]
                   [fetch (datum->syntax #'language 'dynamic-require)])
       #`(begin (#%require (rename (file module) own export) ...)
                (fairmark:alias (name own) ...)
                (define-syntaxes (absent ...) (values (lacking 'wanted) ...))
                (provide (all-from-out language) name ... absent ...)
                #,@(if (identifier-binding #'fetch)
                       #'((define-syntaxes (top) unbound)
                          (define fetch fetch-from-submission)
                          (provide top fetch))
                       '())))]))

;; A name that is not there fails the test that comes to it, where no handler can catch that.
(define-for-syntax ((lacking name) use)
  #`(lacks! '#,name '#,(site-here use)))

(define-for-syntax (unbound stx)
  (syntax-case stx ()
    [(_ . name) ((lacking (syntax-e #'name)) #'name)]))

(define (fetch-from-submission module name [otherwise #f] . more)
  (cond [(not (or (string? module) (path? module) (and (pair? module) (eq? (car module) 'file))))
         (apply dynamic-require module name (if otherwise (cons otherwise more) '()))]
        [(not (symbol? name)) (void)]
        [(defines? name) (note-use!) (library-value name void)]
        [(procedure? otherwise) (otherwise)]
        [else (lacks! name #f)]))

;; A definition shadows any library.
(define-syntax (fairmark:insist stx)
  (syntax-case stx ()
    [(_ bridge name ...)
     (with-syntax ([(own ...) (generate-temporaries #'(name ...))])
       #'(begin (#%require (rename bridge own name) ...) (fairmark:alias (name own) ...)))]))

;; ---- Forms at module level

(define-syntax-rule (fairmark:begin-tests)
  (defined! #f #f))

(define-syntax-rule (fairmark:broken-test source line story)
  (broken-test! 'source 'line 'story))

;; A constant that cannot be computed fails the tests that use it, as it failed itself.
(define-syntax (fairmark:fixture stx)
  (syntax-case stx ()
    [(_ site wanted? (name ...) expression)
     #`(begin (fairmark:constants (name ...)
                                  (begin (insist-computed! 'site) (fairmark:guarded expression)))
              #,@(if (syntax-e #'wanted?)
                     #'((compute! 'site (λ () (defined! 'site (fairmark:value name)) ... (void))))
                     '()))]))

;; Only expansion tells whether a form defines something or does something.
(define-syntax (fairmark:form stx)
  (syntax-case stx ()
    [(_ site form)
     (let ([top (with-handlers ([exn:fail? (λ (failure) (failing failure #'form))])
                  (local-expand #'form 'module
                                (list* #'#%require #'#%provide #'#%declare #'module #'module*
                                       (kernel-form-identifier-list))))])
       (kernel-syntax-case top #f
         [(begin part ...) #'(begin (fairmark:form site part) ...)]
         [(define-values (name) _) #`(begin #,top (defined! 'site name))]
         [(head . _)
          (and (identifier? #'head)
               (for/or ([declaring (list #'define-values #'define-syntaxes #'begin-for-syntax
                                         #'#%require #'#%provide #'#%declare #'module #'module*)])
                 (free-identifier=? #'head declaring)))
          top]
         [_ #`(set-up! 'site (λ () (fairmark:guarded #,top) (void)))]))]))

(define-syntax-rule (fairmark:turn site body ...)
  (take-turn! 'site (λ () body ... (void))))

(define-syntax-rule (fairmark:seeded expression)
  (parameterize ([current-pseudo-random-generator
                  (seeded-generator (hash-ref (current-request) 'seed))])
    expression))

;; ---- Code that does not compile with this submission's macros or structs

(define-syntax (fairmark:guarded stx)
  (syntax-case stx ()
    [(_ expression)
     (if (eq? (syntax-local-context) 'expression)
         (with-handlers ([exn:fail? (λ (failure) (failing failure #'expression))])
           (let-values ([(expanded opaque) (syntax-local-expand-expression #'expression)])
             opaque))
         #`(#%expression #,stx))]))

(define-for-syntax (failing failure expression)
  (define culprit
    (and (exn:fail:syntax? failure)
         (findf syntax-position (exn:fail:syntax-exprs failure))))
  (define absent (and culprit (unbound-head-around culprit expression)))
  (if absent
      ((lacking (syntax-e absent)) absent)
      #`(does-not-compile! '#,(exn-message failure) '#,(site-here (or culprit expression)))))

;; The use of a macro or a struct that is not there is taken for something else, which then fails.
(define-for-syntax (unbound-head-around culprit stx)
  (define parts (syntax->list stx))
  (define (around?)
    (and (equal? (syntax-source stx) (syntax-source culprit))
         (syntax-span stx)
         (syntax-position stx)
         (< -1 (- (syntax-position culprit) (syntax-position stx)) (syntax-span stx))))
  (and (pair? parts)
       (or (ormap (λ (part) (unbound-head-around culprit part)) parts)
           (and (around?)
                (identifier? (car parts))
                (not (eqv? (syntax-property stx 'paren-shape) #\[))
                (not (identifier-binding (car parts)))
                (car parts)))))
