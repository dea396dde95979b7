#lang racket/base
;; The forms that are put into a submission in place of its own. Their names are ones that no
;; language binds, since a second binding would make them ambiguous inside the student's module.

(require (for-syntax racket/base
                     racket/provide-transform
                     (only-in lang/private/firstorder first-order->higher-order))
         "meter.rkt"
         "wxme.rkt")

(provide (rename-out [#%plain-module-begin fairmark:module-begin]
                     [#%require fairmark:require]
                     [#%provide fairmark:provide])
         fairmark:constant
         fairmark:constants
         fairmark:broken
         fairmark:struct
         fairmark:set-up
         fairmark:expose
         fairmark:provide-all
         fairmark:value
         fairmark:alias
         fairmark:picture
         (struct-out offered)
         current-offered)

;; What a module hands over as it is instantiated: a thunk for each name, and, latest first,
;; thunks that set up state, each in a pair after its form's place.
(struct offered (names [set-ups #:mutable]))
(define current-offered (make-parameter #f))

(struct lazy (compute value) #:mutable #:authentic)

;; A computation that is stopped half-way leaves the constant as it was.
(define (force! cell)
  (when (lazy-compute cell)
    (assign! cell ((lazy-compute cell))))
  (lazy-value cell))

(define (assign! cell value)
  (set-lazy-value! cell value)
  (set-lazy-compute! cell #f))

(define-for-syntax (lazy-variable cell)
  (make-set!-transformer
   (λ (use)
     (syntax-case use (set!)
       [(set! _ value) #`(assign! #,cell value)]
       [(name . arguments) (datum->syntax use (cons #`(force! #,cell) #'arguments) use)]
       [_ #`(force! #,cell)]))))

;; A constant is computed when first used, so a slow or failing one costs only its users.
(define-syntax-rule (fairmark:constant name expression)
  (begin (define-values (cell) (lazy (λ () (let-values ([(name) expression]) name)) #f))
         (define-syntaxes (name) (lazy-variable (quote-syntax cell)))))

(define-syntax (fairmark:constants stx)
  (syntax-case stx ()
    [(_ (name ...) expression)
     (with-syntax ([(index ...) (build-list (length (syntax->list #'(name ...))) values)])
       #'(begin (fairmark:constant all (let-values ([(name ...) expression]) (vector name ...)))
                (fairmark:constant name (vector-ref all index)) ...))]))

(define-syntax-rule (fairmark:broken name fields)
  (fairmark:constant name (apply halt! 'fields)))

;; The teaching languages' own form also builds signatures, which takes longer than all the rest.
(define-syntax-rule (fairmark:struct name (field ...))
  (define-struct name (field ...) #:transparent #:omit-define-syntaxes))

(define-syntax-rule (fairmark:set-up place expression)
  (add-set-up! 'place (λ () expression)))

(define (add-set-up! place thunk)
  (define so-far (current-offered))
  (set-offered-set-ups! so-far (cons (cons place thunk) (offered-set-ups so-far))))

(define-syntax-rule (fairmark:expose name ...)
  (begin (expose! 'name (λ () (fairmark:value name))) ...))

(define (expose! name thunk)
  (hash-set! (offered-names (current-offered)) name thunk))

(define-syntax (fairmark:provide-all stx)
  (syntax-case stx ()
    [(_ prefix)
     (with-syntax ([all (datum->syntax #'prefix (list #'all-defined-out))])
       #'(provide (prefix-out prefix (written-out all))))]))

;; Beginning Student hides each function under an uninterned name that is spelt like its own.
(define-syntax written-out
  (make-provide-transformer
   (λ (stx modes)
     (filter (λ (it) (symbol-interned? (export-out-sym it)))
             (expand-export (cadr (syntax->list stx)) modes)))))

;; Beginning Student does not let a function be used as a value.
(define-syntax (fairmark:value stx)
  (syntax-case stx ()
    [(_ name) (first-order->higher-order #'name)]))

(define-syntax (fairmark:alias stx)
  (syntax-case stx ()
    [(_ (name target) ...)
     (with-syntax ([(value ...) (map first-order->higher-order (syntax->list #'(target ...)))])
       #'(define-syntaxes (name ...) (values (make-rename-transformer (quote-syntax value)) ...)))]))

(define-syntax-rule (fairmark:picture file number)
  (picture 'file 'number))
