#lang racket/base
;; Reads a scenario's preamble and steps, and finds what they ask of the student's code.

(require racket/list
         "forms.rkt"
         "source.rkt")

(provide (struct-out script)
         (struct-out unreadable-script)
         read-script
         script-forms
         script-defined
         script-free
         from-script?
         without-language-line)

;; `preamble` is a list of forms, and so is each of `steps`.
(struct script (preamble steps))

;; `step` is #f for the preamble.
(struct unreadable-script (step message))

(define source-of-scripts 'scenario)

(define (from-script? stx)
  (eq? (syntax-source stx) source-of-scripts))

;; A definition that no step reaches is left out, so that its faults cost this case nothing.
(define (read-script preamble codes language)
  (let/ec give-up
    (define (read-forms text step)
      (with-handlers ([exn:fail:read?
                       (λ (failure) (give-up (unreadable-script step (read-complaint failure))))])
        (define port (open-input-string text))
        (define (read-one port) (read-syntax source-of-scripts port))
        (with-reader-of
         language
         (λ () (append* (for/list ([item (in-port read-one port)]) (forms-of item)))))))
    (define all (read-forms preamble #f))
    (define steps (for/list ([code codes] [step (in-naturals)]) (read-forms code step)))
    (define (optional? this) (memq (form-kind this) '(function constant values)))
    (define reached (map (reach all) (append (filter-not optional? all) (append* steps))))
    (define (used? name) (ormap (λ (names) (hash-ref names name #f)) reached))
    (script (filter (λ (this) (or (not (optional? this)) (ormap used? (form-names this)))) all)
            steps)))

(define (without-language-line preamble)
  (regexp-replace #px"(?m:^#lang .*$)" preamble ""))

(define (script-forms this)
  (append* (script-preamble this) (script-steps this)))

(define (script-defined this)
  (append-map form-names (script-forms this)))

;; Every symbol in it but those that it defines.
(define (script-free this)
  (remq* (script-defined this)
         (remove-duplicates (append-map (compose1 symbols-in form-syntax) (script-forms this)) eq?)))
