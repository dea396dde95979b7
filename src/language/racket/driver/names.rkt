#lang racket/base
;; Finds the student's definitions by name, and reports the facts when one will not do.

(require "assemble.rkt"
         "forms.rkt"
         "left-out.rkt"
         "libraries.rkt"
         "macros.rkt"
         "meter.rkt"
         "mutable-lists.rkt"
         "request.rkt"
         "source.rkt"
         "submission.rkt")

(provide current-instance
         current-source
         current-forms
         student-namespace
         identifier-in
         binding-in
         made-in?
         in-plain-terms
         defines?
         student-value
         library-value
         mutable-lists?
         missing!
         not-a-function!
         call-student
         call-helper
         helper-running?)

(define current-instance (make-parameter #f))

(define (current-submission) (instance-submission (current-instance)))
(define (current-source) (submission-source (current-submission)))
(define (current-forms) (submission-forms (current-submission)))
(define (student-namespace) (module->namespace (instance-path (current-instance))))

;; Whose code is innermost decides whether an error is the student's or the grader's.
(define running-code (make-continuation-mark-key))

(define (call-student function . arguments)
  (with-continuation-mark running-code 'student (apply function arguments)))

(define (call-helper function . arguments)
  (with-continuation-mark running-code 'helper (apply function arguments)))

(define (helper-running?)
  (eq? (continuation-mark-set-first #f running-code) 'helper))

(define (definition-of name)
  (findf (λ (this) (memq name (form-names this))) (current-forms)))

(define (defines? name)
  (and (or (hash-ref (instance-names (current-instance)) name #f)
           (definition-of name)
           (made-in? (student-namespace) name))
       #t))

(define (identifier-in namespace name)
  (parameterize ([current-namespace namespace])
    (namespace-symbol->identifier name)))

(define (binding-in namespace name)
  (identifier-binding (identifier-in namespace name)))

;; Whether the name comes from any of the submission's files, even by way of a macro.
(define (made-in? namespace name)
  (define binding (binding-in namespace name))
  (and (pair? binding)
       (let ([home (resolved-module-path-name (module-path-index-resolve (car binding)))])
         (and (path? home) (not (file-exists? home))))))

;; A function comes back wrapped, to check the number of its arguments.
(define (student-value name)
  (define broken
    (findf (λ (this) (and (form-defect this) (memq name (form-names this)))) (current-forms)))
  (define thunk (hash-ref (instance-names (current-instance)) name #f))
  (note-doubtful-set-up! name)
  (define own
    (cond [broken (apply halt! (defect-fields (current-source) name (form-defect broken)))]
          [thunk (call-student thunk)]
          [(defines? name) (call-student bound-value name (λ () (missing! name)))]
          [else (missing! name)]))
  (define value (call-student in-plain-terms own))
  (if (procedure? value)
      (procedure-rename (λ arguments
                          (check-arity name value (length arguments))
                          (apply call-student value arguments))
                        name)
      value))

;; What `compute` gave the first time that it was asked about this submission.
(define remembered
  (let ([known (make-weak-hasheq)])
    (λ (question compute)
      (hash-ref! (hash-ref! known (current-submission) make-hash) question compute))))

(define (note-doubtful-set-up! name)
  (define (saying this story)
    (and this (format "The top-level code at ~a:~a ~a, and can change what ~a uses"
                      (source-name (current-source)) (line-of this) story name)))
  (define (find)
    (define omitted (omitted-forms (current-submission)))
    (or (saying (and (pair? omitted) (missed-set-up name (current-forms) omitted)) "was not run")
        (saying (set-up-between-trials name (current-forms)) "was run though it may be only a trial")))
  (define doubt (remembered (list 'set-up name) find))
  (when doubt
    (add-field! 'left_out doubt)))

;; Whether the student's language, or a library that they require, makes lists of mutable pairs.
(define (mutable-lists?)
  ;; A student may have written their own version of any one of these.
  (define (ask)
    (for/first ([call '((list 1) (cons 1 ()) (vector->list #(1)))] #:unless (defines? (car call)))
      (define make (bound-value (car call) (λ () #f)))
      (and (procedure? make) (mpair? (apply make (cdr call))))))
  (remembered 'mutable-lists (λ () (and (may-be-another-scheme?) (ask)))))

;; Asking the module takes time, which the usual submission is spared.
(define (may-be-another-scheme?)
  (or (source-foreign? (current-source))
      (eq? (source-language (current-source)) 'fairmark/scheme)
      (for*/or ([this (current-forms)]
                #:when (eq? (form-kind this) 'require)
                [name (symbols-in (form-syntax this))])
        (regexp-match? #rx"r[567n]rs|sicp|mlist|mpair" (symbol->string name)))))

;; A value of the student's language as cases and helpers can use it.
(define (in-plain-terms value)
  (cond [(mutable-lists?) (->plain value)]
        [(eq? (source-language (current-source)) 'lazy) (forced value)]
        [else value]))

(define (forced value)
  (define whole ((dynamic-require 'lazy/force '!!) value))
  (if (procedure? whole)
      (procedure-reduce-arity (λ arguments (forced (apply whole arguments))) (procedure-arity whole))
      whole))

;; Any name that the student's code could use.
(define (library-value name otherwise)
  (define value (bound-value name (λ () unbound)))
  (if (eq? value unbound) (otherwise) (in-plain-terms value)))

(define unbound (string->uninterned-symbol "unbound"))

(define (bound-value name otherwise)
  (define namespace (student-namespace))
  (define (through-macro)
    (with-handlers ([exn:fail:syntax? (λ (_) (otherwise))]
                    [exn:fail:contract:variable? (λ (_) (otherwise))])
      (eval (datum->syntax #f (list #'fairmark:value name)) namespace)))
  (cond [(binding-in namespace name)
         (namespace-variable-value name #t through-macro namespace)]
        [(image-name? name) (dynamic-require '2htdp/image name)]
        [else (otherwise)]))

(define (line-of this)
  (or (if (form-syntax this) (syntax-line (form-syntax this)) (defect-line (form-defect this)))
      1))

;; Ends the case with a raw fact about `name`, placed at its definition if that was written out.
(define (report-definition! outcome name . fields)
  (define definition (definition-of name))
  (define place
    (if definition
        (list 'at (hasheq 'file (source-name (current-source)) 'line (line-of definition)))
        '()))
  (apply halt! 'outcome outcome 'name (symbol->string name) (append place fields)))

(define (check-arity name function count)
  (unless (procedure-arity-includes? function count)
    (define arity (procedure-arity function))
    (apply report-definition! "wrong-arity" name
           'given count
           (if (integer? arity) (list 'takes arity) '()))))

(define (not-a-function! name)
  (report-definition! "not-a-function" name))

;; fairmark decides whether one of the functions that are defined is a slip for this one.
(define (missing! name)
  (define defined
    (for*/list ([this (current-forms)]
                #:when (eq? (form-kind this) 'function)
                [other (form-names this)])
      (hasheq 'name (symbol->string other) 'line (line-of this))))
  (define unreadable
    (findf (λ (this) (and (not (form-syntax this)) (null? (form-names this)))) (current-forms)))
  (apply halt! 'outcome "undefined"
         'name (symbol->string name)
         'defined defined
         (if unreadable
             (list 'unreadable (hasheq 'line (line-of unreadable)
                                       'message (defect-message (form-defect unreadable))))
             '())))
