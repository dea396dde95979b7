#lang racket/base
;; Stands for `rackunit` in a suite. It is the real library, whose forms here also say where they
;; are written, and keep a failure in one part of a `test-suite` from the others.

(require (for-syntax racket/base)
         rackunit/private/test
         "rackunit-run.rkt"
         "suite-macros.rkt"
         "test-run.rkt")

(provide (except-out (all-from-out rackunit/private/test)
                     test-case test-begin test-suite define-test-suite define/provide-test-suite
                     test-check test-pred test-equal? test-eq? test-eqv? test-= test-within test-true
                     test-false test-not-false test-exn test-not-exn
                     check-match fold-test-results run-test)
         (rename-out [own-test-case test-case]
                     [own-test-begin test-begin]
                     [own-test-suite test-suite]
                     [own-define-test-suite define-test-suite]
                     [own-define/provide-test-suite define/provide-test-suite]
                     [own-check-match check-match]
                     [fold-tests fold-test-results]
                     [own-run-test run-test]))

(define-for-syntax (sited stx real)
  #`(parameterize ([current-site '#,(site-here stx)]) #,(datum->syntax stx (syntax-e real) stx)))

(define-syntax (own-test-case stx)
  (syntax-case stx ()
    [(_ name body ...) (sited stx #'(test-case name (fairmark:guarded (let () (void) body ...))))]))

(define-syntax (own-test-begin stx)
  (syntax-case stx ()
    [(_ body ...) (sited stx #'(test-begin (fairmark:guarded (let () (void) body ...))))]))

(define-syntax-rule (provide-shortcuts real ...)
  (begin (provide-shortcut real) ...))

(define-syntax-rule (provide-shortcut real)
  (begin (provide (rename-out [own real]))
         (define-syntax (own stx)
           (syntax-case stx ()
             [(_ name argument (... ...))
              (sited stx #'(real name (fairmark:guarded argument) (... ...)))]))))

(provide-shortcuts test-check test-pred test-equal? test-eq? test-eqv? test-= test-within test-true
                   test-false test-not-false test-exn test-not-exn)

;; The real one computes its value before it begins to be a check.
(define-syntax (own-check-match stx)
  (syntax-case stx ()
    [(_ . parts)
     (sited stx #`((current-check-around)
                   (λ () (fairmark:guarded #,(syntax/loc stx (check-match . parts))))))]))

(define-syntax (own-test-suite stx)
  (syntax-case stx ()
    [(_ name part ...)
     (let split ([options '()] [parts (syntax->list #'(part ...))])
       (if (and (pair? parts) (pair? (cdr parts)) (keyword? (syntax-e (car parts))))
           (split (append options (list (car parts) (cadr parts))) (cddr parts))
           #`(test-suite name
                         #,@options
                         #,@(for/list ([part parts])
                              #`(set-up! '#,(site-here part) (λ () (fairmark:guarded #,part)))))))]))

(define-syntax-rule (own-define-test-suite name part ...)
  (define name (own-test-suite (symbol->string 'name) part ...)))

(define-syntax-rule (own-define/provide-test-suite name part ...)
  (begin (own-define-test-suite name part ...) (provide name)))

(define (own-run-test test)
  (reverse (fold-tests cons '() test)))
