#lang racket/base
;; Compiles one file. A form that will not expand is set aside with the reason, and the rest is
;; tried again.

(require racket/list
         "assemble.rkt"
         "forms.rkt"
         "instrument.rkt"
         "source.rkt")

(provide (struct-out unit)
         compile-file
         expand-sound
         break-line
         place->file-index
         place->line)

;; `index` counts the submission's files from 0.
(struct unit (source index forms code))

;; A file and a line in one small number, which a probe can store without allocating.
(define lines-per-file (expt 2 22))
(define (place->file-index place) (quotient place lines-per-file))
(define (place->line place) (remainder place lines-per-file))

;; `probes` is 'trace, 'steps, or #f for a file that is not the student's.
(define (compile-file file index mode probes
                      [forms (append (teachpack-forms file) (source->forms file))])
  (define (place-of stx)
    (and probes
         (equal? (syntax-source stx) (source-name file))
         (syntax-line stx)
         (+ (* index lines-per-file) (syntax-line stx))))
  (define-values (judged expanded) (expand-sound file forms (λ (forms) (assemble file forms mode))))
  (unit file index judged
        (compile (instrument expanded place-of
                             (and (eq? probes 'trace) (written-functions judged))
                             (and probes #t)))))

;; The forms, each with its defect if it has one, and the expansion of the module made of them.
(define (expand-sound file forms as-module)
  (define (expand-forms forms) (expand (as-module forms)))
  (let try ([forms forms])
    (define expanded (with-handlers ([exn:fail? values]) (expand-forms forms)))
    (if (syntax? expanded)
        (values forms expanded)
        (try (or (break-named-form file forms expanded)
                 (break-require forms expand-forms)
                 (raise expanded))))))

(define (sound? this)
  (not (form-defect this)))

(define (with-defect forms culprit cause)
  (append-map (λ (this)
                (if (eq? this culprit)
                    (cons (struct-copy form this [defect cause]) (swallowed-by this forms))
                    (list this)))
              forms))

;; A bracket missing in one place and spare in another nests the definitions between them.
(define (swallowed-by this forms)
  (define known (append-map form-names forms))
  (let search ([stx (form-syntax this)])
    (append-map (λ (part)
                  (if (and (eqv? (syntax-column part) 0)
                           (memq (head-of part) '(define define-struct)))
                      (filter (λ (found)
                                (not (ormap (λ (name) (memq name known)) (form-names found))))
                              (forms-of part))
                      (search part)))
                (or (syntax->list stx) '()))))

(define (break-named-form file forms failure)
  (for*/first ([place (if (exn:srclocs? failure) ((exn:srclocs-accessor failure) failure) '())]
               #:when (and (equal? (srcloc-source place) (source-name file)) (srcloc-position place))
               [this (reverse forms)]
               #:when (and (sound? this) (covers? this (srcloc-position place))))
    (with-defect forms this (explain failure (srcloc-line place) this forms))))

(define (covers? this position)
  (define stx (form-syntax this))
  (define extent (if (eq? (form-kind this) 'require) (cadr (syntax->list stx)) stx))
  (and (syntax-position extent)
       (<= 0 (- position (syntax-position extent)) (sub1 (syntax-span extent)))))

;; A library that fails as it loads names no form of the student's.
(define (break-require forms expand-forms)
  (define (require? this) (and (sound? this) (eq? (form-kind this) 'require)))
  (for*/first ([this (filter require? forms)]
               [failure (in-value (with-handlers ([exn:fail? values]) (expand-forms (list this))))]
               #:when (exn? failure))
    (with-defect forms this (explain failure (syntax-line (form-syntax this)) this forms))))

;; A name may be unbound only because this machine lacks a library that the student has.
(define (explain failure line culprit forms)
  (define message (car (regexp-split #rx"\n  (?:in|at|context|location)[.:]" (exn-message failure))))
  (define (lost? this) (and (eq? (form-kind this) 'require) (form-syntax this) (form-defect this)))
  (define lost (findf lost? forms))
  (cond [(eq? (form-kind culprit) 'require)
         (define spec (cadr (syntax->datum (form-syntax culprit))))
         (if (string? spec)
             (defect 'compile-error line (format "~s is missing or cannot be loaded" spec))
             (defect 'undecided line (format "the library ~s cannot be loaded here" spec)))]
        [(and lost (regexp-match? #rx"not defined|unbound" message))
         (define cause (form-defect lost))
         (defect (defect-kind cause) line (format "~a, and ~a" message (defect-message cause)))]
        [else (defect 'compile-error line message)]))

;; The forms again, with the one on this line set aside, or #f if there is none.
(define (break-line forms line message)
  (for/first ([this (reverse forms)]
              #:when (and (sound? this) (<= (or (syntax-line (form-syntax this)) +inf.0) line)))
    (with-defect forms this (defect 'compile-error line message))))
