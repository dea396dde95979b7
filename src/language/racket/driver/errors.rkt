#lang racket/base
;; Describes a raised value as the student's DrRacket would.

(require "terms.rkt")

(provide raised-fields raised-message without-copies first-line)

;; `place` is as `at` takes it, or #f.
(define (raised-fields raised teaching? place)
  (hasheq 'outcome "threw" 'types (raised-types raised)
          'message (raised-message raised teaching?) 'place place))

(define (first-line message)
  (car (regexp-split #rx"\n" message)))

(define (raised-message raised teaching?)
  (cond [(not (exn? raised)) (format "uncaught exception: ~a" (show raised))]
        [teaching?
         ((dynamic-require 'lang/private/rewrite-error-message 'get-rewriten-error-message) raised)]
        [else (without-copies (exn-message raised))]))

;; A contract blames a file by the path of its copy, which differs from case to case.
(define (without-copies message)
  (regexp-replace* #px"\\S*fairmark-modules.\\d+." message ""))

(define built-in-types
  (list (cons "exn:fail:contract:divide-by-zero" exn:fail:contract:divide-by-zero?)
        (cons "exn:fail:contract:arity" exn:fail:contract:arity?)
        (cons "exn:fail:contract:variable" exn:fail:contract:variable?)
        (cons "exn:fail:contract" exn:fail:contract?)
        (cons "exn:fail:filesystem" exn:fail:filesystem?)
        (cons "exn:fail:read" exn:fail:read?)
        (cons "exn:fail:user" exn:fail:user?)
        (cons "exn:fail" exn:fail?)
        (cons "exn" exn?)))

;; The most specific first.
(define (raised-types raised)
  (define ancestors (for/list ([type built-in-types] #:when ((cdr type) raised)) (car type)))
  (define own (format "~a" (or (object-name raised) "raise")))
  (if (member own ancestors) ancestors (cons own ancestors)))
