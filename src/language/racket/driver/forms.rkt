#lang racket/base
;; Tells, before any expansion, what each top-level form is, what it defines and what it mentions.

(require racket/list
         "source.rkt")

(provide (struct-out form)
         (struct-out defect)
         source->forms
         forms-of
         form-place
         head-of
         symbols-in
         constructor-of
         reach
         mutator?
         assigned-names
         sets-up-state?)

;; `kind` is one of: require, provide, function, constant, values, struct, declaration, test,
;; test-module, main-module, expression. `syntax` is #f where the text could not be read.
(struct form (kind names syntax defect))

;; Why a form cannot be run. `kind` is 'compile-error, or 'undecided where this machine may be at
;; fault.
(struct defect (kind line message))

(define (source->forms file)
  (define macros
    (for/list ([item (source-items file)]
               #:when (and (syntax? item) (memq (head-of item) '(define-syntax define-syntax-rule))))
      (defined-name (syntax->datum item))))
  (mark-duplicates
   (append-map (λ (item) (if (syntax? item) (forms-of item macros) (list (unreadable->form item))))
               (source-items file))))

;; Tells a form from all others of the submission.
(define (form-place this)
  (format "~a:~a" (syntax-source (form-syntax this)) (syntax-position (form-syntax this))))

(define (head-of stx)
  (syntax-case stx ()
    [(head . _) (identifier? #'head) (syntax-e #'head)]
    [_ #f]))

(define (forms-of stx [macros '()])
  (define parts (syntax->list stx))
  (case (and parts (head-of stx))
    [(begin) (append-map (λ (part) (forms-of part macros)) (cdr parts))]
    [(require)
     (for/list ([spec (cdr parts)])
       (form 'require '() (datum->syntax #f (list (car parts) spec) stx) #f))]
    [else
     (define datum (syntax->datum stx))
     (define kind (if (and parts (head-of stx)) (kind-of datum macros) 'expression))
     (list (form kind (names-of kind datum) stx #f))]))

(define (kind-of datum macros)
  (define head (car datum))
  (define target (and (pair? (cdr datum)) (cadr datum)))
  (define (head-matches? pattern) (regexp-match? pattern (symbol->string head)))
  (case head
    [(define) (if (and (symbol? target) (= (length datum) 3) (not (lambda? (caddr datum))))
                  'constant
                  'function)]
    [(define/contract define/match) (if (pair? target) 'function 'declaration)]
    [(define-values) (if (and (= (length datum) 3) (list? target)) 'values 'declaration)]
    [(define-struct struct) 'struct]
    [(provide) 'provide]
    [(module module* module+)
     (case target [(test) 'test-module] [(main) 'main-module] [else 'declaration])]
    [else (cond [(head-matches? #rx"^(check($|-)|test-(case|begin|eq|true|false|exn|pred))") 'test]
                [(or (memq head macros) (head-matches? declaring-heads)) 'declaration]
                [else 'expression])]))

;; Forms that may bind names, and so must be kept.
(define declaring-heads
  #rx"^(define-|define/|struct/|splicing-|begin-for-|#%|:$|import$|library$)|-(define|struct|require)$|-define-")

(define (lambda? datum)
  (and (pair? datum) (memq (car datum) '(lambda λ case-lambda match-lambda match-lambda*)) #t))

(define (defined-name datum)
  (let innermost ([target (and (pair? (cdr datum)) (cadr datum))])
    (cond [(pair? target) (innermost (car target))]
          [else (and (symbol? target) target)])))

(define (names-of kind datum)
  (define name (and (memq kind '(function constant struct declaration)) (defined-name datum)))
  (cond [(eq? kind 'values) (filter symbol? (cadr datum))]
        [(not name) '()]
        [(eq? kind 'struct) (struct-names name datum)]
        [(regexp-match? #rx"^define" (symbol->string (car datum))) (list name)]
        [else '()]))

;; The constructor comes first.
(define (struct-names name datum)
  (define (named pattern . parts) (string->symbol (apply format pattern parts)))
  (define fields
    (for*/list ([field (or (findf list? (cddr datum)) '())]
                [field (in-value (if (pair? field) (car field) field))]
                #:when (symbol? field))
      field))
  (define renamed (memq '#:constructor-name datum))
  (remove-duplicates
   (list* (cond [(and renamed (pair? (cdr renamed)) (symbol? (cadr renamed))) (cadr renamed)]
                [(eq? (car datum) 'struct) name]
                [else (named "make-~a" name)])
          (named "~a?" name)
          (for/list ([field fields]) (named "~a-~a" name field)))))

;; The struct's name, then its constructor's and its fields', or #f for any other form.
(define (constructor-of this)
  (and (eq? (form-kind this) 'struct)
       (pair? (form-names this))
       (not (form-defect this))
       (let ([name (defined-name (syntax->datum (form-syntax this)))])
         (list* name
                (car (form-names this))
                (for/list ([accessor (cddr (form-names this))])
                  (substring (symbol->string accessor)
                             (add1 (string-length (symbol->string name)))))))))

;; The first line is closed with brackets until it reads, to learn what it meant to define.
(define (unreadable->form item)
  (define opening (car (regexp-match #px"^[^;\"#|\\[\\]{})]*" (unreadable-start item))))
  (define closers (make-string (length (regexp-match* #rx"[(]" opening)) #\)))
  (define datum
    (with-handlers ([exn:fail:read? (λ (_) eof)])
      (read (open-input-string (string-append opening closers)))))
  (define meant (forms-of (datum->syntax #f datum)))
  (form (if (pair? meant) (form-kind (car meant)) 'expression)
        (append-map form-names meant)
        #f
        (defect 'compile-error (unreadable-line item) (unreadable-message item))))

;; Nobody can tell which of two different definitions was meant, so both are set aside. A struct
;; that clashes with a function is spared, since all its other names are in no doubt.
(define (mark-duplicates forms)
  (define (text-of this) (and (form-syntax this) (syntax->datum (form-syntax this))))
  (define (struct-form? this) (eq? (form-kind this) 'struct))
  (define (identity-of this) (or (and (pair? (form-names this)) (text-of this)) this))
  (define distinct (remove-duplicates forms #:key identity-of))
  (define definers (make-hasheq))
  (for* ([this distinct] [name (form-names this)])
    (hash-update! definers name (λ (others) (cons this others)) '()))
  (for/list ([this distinct])
    (define (rival? other)
      (and (not (eq? other this)) (or (struct-form? other) (not (struct-form? this)))))
    (define twice (findf (λ (name) (ormap rival? (hash-ref definers name))) (form-names this)))
    (if (and twice (not (form-defect this)))
        (struct-copy form this
                     [defect (defect 'compile-error
                                     (syntax-line (form-syntax this))
                                     (format "~a: this name is defined more than once" twice))])
        this)))

(define (symbols-in stx)
  (remove-duplicates (filter symbol? (flatten (if stx (syntax->datum stx) '()))) eq?))

;; A function from a form to the set of names that it mentions, itself or through definitions.
;; fairmark cannot do this walk for us: helpers ask for it in the middle of a case, and the forms
;; exist only once Racket's own reader has run.
(define (reach forms)
  (define mentions
    (for*/hasheq ([this forms]
                  [symbols (in-value (symbols-in (form-syntax this)))]
                  [name (form-names this)])
      (values name symbols)))
  (λ (this)
    (let visit ([names (symbols-in (form-syntax this))] [seen (hasheq)])
      (for/fold ([seen seen]) ([name names] #:unless (hash-ref seen name #f))
        (visit (hash-ref mentions name '()) (hash-set seen name #t))))))

;; A parameter is changed by calling it, so the name that makes one counts too.
(define (mutator? name)
  (regexp-match? #rx"!$|^set!|^make-parameter$" (symbol->string name)))

;; A test of whether a form must run, in its turn, for the definitions to work: it may change a
;; top-level variable or what one holds, here or in another file, or it reads a variable that is
;; assigned to.
(define (sets-up-state? forms)
  (define reached (reach forms))
  (define variables
    (append-map form-names (filter (λ (this) (memq (form-kind this) '(constant values))) forms)))
  (define assigned (assigned-names forms))
  (define globals (append-map form-names forms))
  (define (changes-elsewhere? this)
    (define head (head-of (form-syntax this)))
    (and head (mutator? head) (not (memq head globals))))
  (λ (this)
    (define names (for/list ([name (in-hash-keys (reached this))]) name))
    (define others (remq* (form-names this) names))
    (or (for/or ([name others]) (and (memq name assigned) (memq name globals) #t))
        (and (ormap mutator? names) (ormap (λ (name) (memq name variables)) others) #t)
        (changes-elsewhere? this))))

(define (assigned-names forms)
  (append-map (λ (this) (if (form-syntax this) (assigned-in (syntax->datum (form-syntax this))) '()))
              forms))

(define (assigned-in datum)
  (cond [(not (list? datum)) '()]
        [(and (>= (length datum) 2) (memq (car datum) '(set! set!-values)))
         (append (flatten (cadr datum)) (append-map assigned-in (cddr datum)))]
        [else (append-map assigned-in datum)]))
