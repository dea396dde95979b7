#lang racket/base
;; Adds probes to a fully expanded module: a step for each function entered, the line of each
;; call, scripted draws, and for the recursion rule a trace of the functions that the student wrote.

(require racket/list
         syntax/kerncase
         "draws.rkt"
         "forms.rkt"
         "lists.rkt"
         "meter.rkt"
         "trace.rkt")

(provide instrument written-functions disarmed)

;; The name of each function that the student wrote, by its position and by that of its name.
;; The loops that `for` and `do` expand to are functions too, but are not among these.
(define (written-functions forms)
  (define found (make-hasheqv))
  (define (note! name . places)
    (for ([place places]) (hash-set! found (syntax-position place) name)))
  (define (note-header! stx header)
    (syntax-case header ()
      [(inner . _) (note-header! stx #'inner)]
      [_ (note! (format "~a" (syntax-e header)) stx header)]))
  (let walk ([stx (datum->syntax #f (filter values (map form-syntax forms)))])
    (syntax-case stx ()
      [(_ second . _)
       (case (head-of stx)
         [(define define/match define/contract define/public define/private define/override)
          (note-header! stx #'second)]
         [(let recur match-let) (when (identifier? #'second) (note-header! stx #'second))]
         [(lambda λ case-lambda match-lambda match-lambda*) (note! "lambda" stx)])]
      [_ (void)])
    (for-each walk (or (syntax->list stx) '())))
  found)

;; `place-of` gives the place of syntax that the student wrote, else #f. `functions` is the result
;; of `written-functions`, or #f for no trace. Code that is not `counted?` takes no steps. `mark`
;; names a function to use in place of `at`.
(define (instrument module-form place-of functions counted? [mark #'at])
  (define (rebuild stx parts) (datum->syntax stx parts stx stx))
  (define (keeping count stx each)
    (define-values (kept others) (split-at (syntax->list stx) count))
    (rebuild stx (append kept (map each others))))

  (define (walk stx [binder #f])
    (kernel-syntax-case stx #f
      [(module . _) (keeping 3 stx walk)]
      [(module* . _) (keeping 3 stx walk)]
      [(#%plain-module-begin . _)
       (let ([parts (syntax->list (keeping 1 stx walk))])
         (rebuild stx `(,(car parts) ,require-probes ,@draws-required ,@(cdr parts))))]
      [(define-values names _) (keeping 2 stx (λ (value) (walk value (only-name #'names))))]
      [(#%plain-lambda . clause)
       (rebuild stx (cons (car (syntax-e stx)) (walk-clause #'clause (probe-of stx binder))))]
      [(case-lambda . _) (keeping 1 stx (λ (clause) (walk-clause clause (probe-of stx binder))))]
      [(let-values . _) (walk-let stx binder)]
      [(letrec-values . _) (walk-let stx binder)]
      [(set! _ _) (keeping 2 stx walk)]
      [(if . _) (keeping 1 stx walk)]
      [(begin . _) (keeping 1 stx walk)]
      [(begin0 . _) (keeping 1 stx walk)]
      [(#%expression _) (keeping 1 stx (λ (inner) (walk inner binder)))]
      [(with-continuation-mark . _) (keeping 1 stx walk)]
      [(#%plain-app _ . _) (walk-call stx)]
      [_ (if (identifier? stx) (walk-name stx) stx)]))

  ;; Each library that a module requires adds to the time of every case.
  (define draws-required '())
  (define (walk-name stx)
    (define scripted (scripted-version stx))
    (when scripted
      (set! draws-required (list #'(#%require (only fairmark/draws)))))
    (or scripted stx))

  (define (walk-let stx binder)
    (define parts (syntax->list stx))
    (define (walk-binding binding)
      (keeping 1 binding (λ (value) (walk value (only-name (car (syntax->list binding)))))))
    (rebuild stx (list* (car parts) (keeping 0 (cadr parts) walk-binding) (map walk (cddr parts)))))

  (define (walk-clause clause traced-probe)
    (define parts (syntax->list clause))
    (define body (map walk (cdr parts)))
    (list* (car parts)
           (if counted? #'(#%plain-app step!) #'(quote #f))
           (if traced-probe
               (list #`(#%plain-app traced
                                    (quote #,traced-probe)
                                    (#%plain-app list #,@(parameters-of (car parts)))
                                    (#%plain-lambda () #,@body)))
               body)))

  ;; Optional arguments expand to functions that share a position and call one another, so
  ;; each probe gets a key of its own.
  (define probes 0)
  (define (probe-of stx binder)
    (define (written candidate)
      (and candidate (place-of candidate) (hash-ref functions (syntax-position candidate) #f)))
    (define name (and functions (or (written binder) (written stx))))
    (and name
         (let* ([origin (if (written binder) binder stx)]
                [name (if (and (equal? name "lambda") binder (place-of binder))
                          (format "~a" (syntax-e binder))
                          name)])
           (set! probes (add1 probes))
           (probe (format "~a:~a:~a" (syntax-source origin) name probes) name (place-of origin)))))

  (define (walk-call stx)
    (define parts (syntax->list stx))
    (define operator (imported-name (cadr parts)))
    (define place (and (not (memq operator never-fail)) (place-of stx)))
    (define walked (map walk (cdr parts)))
    (define marked
      (if (and place (pair? (cdr walked)))
          (append (drop-right walked 1) (list #`(#%plain-app #,mark (quote #,place) #,(last walked))))
          walked))
    (rebuild stx (cons (car parts) (append (if counted? (wrapper-for operator) '()) marked))))

  (walk (disarmed module-form)))

;; Before Racket 8.3, what a macro made is spoilt by being taken apart, unless this comes first.
(define (disarmed stx)
  (define (disarm part)
    (cond [(syntax? part)
           (define open (syntax-disarm part #f))
           (if (pair? (syntax-e open)) (datum->syntax open (disarm (syntax-e open)) open open) open)]
          [(pair? part) (cons (disarm (car part)) (disarm (cdr part)))]
          [else part]))
  (if arms-syntax? (disarm stx) stx))

(define arms-syntax? (syntax-tainted? (car (syntax-e (syntax-arm #'(any))))))

(define require-probes
  #'(#%require (only fairmark/lists) (only fairmark/meter) (only fairmark/trace)))

(define (only-name names)
  (syntax-case names ()
    [(name) #'name]
    [_ #f]))

(define (parameters-of formals)
  (syntax-case formals ()
    [(name . others) (cons #'name (parameters-of #'others))]
    [_ '()]))

;; The name that a library defines an identifier by, or #f if it is not a library's.
(define (imported-name stx)
  (define binding (and (identifier? stx) (identifier-binding stx)))
  (and (pair? binding)
       (let-values ([(path base) (module-path-index-split (car binding))])
         (and path (cadr binding)))))

;; These need no line, and the compiler must still recognise the ones that define a struct.
(define never-fail
  '(values list vector null? pair? eq? eqv? equal? not number? symbol? string? boolean? real?
    make-struct-type make-struct-field-accessor make-struct-field-mutator))

(define whole-list-functions
  '("length" "reverse" "last" "apply" "map" "for-each" "filter" "foldl" "foldr" "sort" "quicksort"
    "argmax" "argmin" "flatten" "remove-duplicates" "list->vector" "list->string"))

(define (wrapper-for operator)
  (define plain
    (and operator
         (regexp-replace #rx"^(beginner|intermediate|advanced)-" (symbol->string operator) "")))
  (case operator
    [(intermediate-filter) (list #'teaching-filter)]
    [(intermediate-andmap) (list #'teaching-andmap)]
    [(intermediate-ormap) (list #'teaching-ormap)]
    [else (cond [(equal? plain "append") (list #'charged-append)]
                [(member plain whole-list-functions) (list #'charged)]
                [else '()])]))
