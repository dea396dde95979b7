#lang racket/base
;; Tells whether a top-level form that is not run for calls may have set up what a function uses,
;; or one that is run may be only a demonstration.

(require racket/list
         "forms.rkt")

(provide missed-set-up
         set-up-between-trials
         trials-of
         doubtful-for-script
         not-run-story)

;; The first of the `omitted` forms that can change a variable which `name` can reach, or #f.
(define (missed-set-up name forms omitted)
  (findf (changes-state-of name forms) omitted))

;; Likewise of the expressions that follow one trial of `name` and come before another. Where `name`
;; keeps state itself, those are taken to put it back.
(define (set-up-between-trials name forms)
  (define (trial? this)
    (and (memq (form-kind this) '(test expression)) (memq name (symbols-in (form-syntax this)))))
  (define (other? this) (not (trial? this)))
  (define between
    (filter (λ (this) (and (eq? (form-kind this) 'expression) (other? this)))
            (dropf-right (dropf forms other?) other?)))
  (define (keeps-state? this)
    (and (memq name (form-names this)) (ormap mutator? (hash-keys ((reach forms) this)))))
  (and (pair? between)
       (not (ormap keeps-state? forms))
       (findf (changes-state-of name forms) between)))

;; What a form does by calling `name` itself is only a trial of it, and clearing a table sets
;; nothing up.
(define (changes-state-of name forms)
  (define-values (own others) (partition (λ (this) (memq name (form-names this))) forms))
  (define used (map (reach forms) own))
  (define assigned (assigned-names forms))
  (define shared
    (filter (λ (variable) (ormap (λ (names) (hash-ref names variable #f)) used))
            (changeable-variables forms assigned)))
  (define reached (reach others))
  (λ (this)
    (define names (reached this))
    (define mutators (remq 'hash-clear! (filter mutator? (hash-keys names))))
    (for/or ([variable shared] #:when (hash-ref names variable #f))
      (pair? (if (memq variable assigned) mutators (remq 'set! mutators))))))

;; ---- Scenarios. `words` are those of all their steps.

;; The forms that call one of the student's functions or classes among the words.
(define (trials-of words forms)
  (define called (filter-map (λ (this) (and (runs? this) (head-of (form-syntax this)))) forms))
  (define graded
    (for*/list ([this forms]
                [name (form-names this)]
                #:when (and (memq name words) (or (code? this) (memq name called))))
      name))
  (define reached (reach forms))
  (filter (λ (this) (and (runs? this) (reaches-any? (reached this) graded))) forms))

;; The first form that is not run and may have set up a variable that these names use, or #f. A
;; trial with no arguments may be an `(init!)`.
(define (doubtful-for-script names words forms omitted)
  (define code (filter code? forms))
  (define used
    ((reach forms) (form 'expression '() (datum->syntax #f names) #f)))
  (define shared
    (filter (λ (name) (hash-ref used name #f))
            (changeable-variables (remq* code forms) (assigned-names forms))))
  (define ((changes-shared? definitions) this)
    (define reached ((reach definitions) this))
    (and (reaches-any? reached shared) (ormap mutator? (hash-keys reached))))
  (define (graded? this) (ormap (λ (name) (memq name words)) (form-names this)))
  (define (bare-call? this) (= (length (or (syntax->list (form-syntax this)) '())) 1))
  (and (pair? shared)
       (or (findf (changes-shared? code) (filter bare-call? (trials-of words forms)))
           (findf (changes-shared? (filter-not graded? code))
                  (remq* (trials-of words forms) omitted)))))

(define (not-run-story this)
  (format "The top-level code at ~a:~a was not run, and can change what the case uses"
          (syntax-source (form-syntax this)) (syntax-line (form-syntax this))))

(define (reaches-any? reached names)
  (ormap (λ (name) (hash-ref reached name #f)) names))

(define (code? this)
  (or (eq? (form-kind this) 'function)
      (and (eq? (form-kind this) 'constant)
           (form-syntax this)
           (let ([value (last (syntax->list (form-syntax this)))])
             (memq (head-of value) '(class class* mixin))))))

(define (runs? this)
  (and (memq (form-kind this) '(expression constant values)) (form-syntax this) (not (code? this))))

;; Those that are assigned to, or that hold more than an atom.
(define (changeable-variables forms assigned)
  (for*/list ([this forms]
              #:when (and (memq (form-kind this) '(constant values)) (form-syntax this))
              [name (form-names this)]
              #:when (or (memq name assigned) (computed? (last (syntax->datum (form-syntax this))))))
    name))

(define (computed? datum)
  (and (pair? datum)
       (not (and (eq? (car datum) 'quote) (pair? (cdr datum)) (not (pair? (cadr datum)))))))
