#lang racket/base
;; A submission's files, compiled once and instantiated afresh for each case.

(require racket/list
         "assemble.rkt"
         "compile.rkt"
         "console.rkt"
         "forms.rkt"
         "macros.rkt"
         "meter.rkt"
         "modules.rkt"
         "source.rkt"
         "wxme.rkt")

(provide load-submission
         submission-source
         submission-forms
         submission-structs
         submission-companions
         set-submission-companions!
         start-libraries
         start-imports
         file->source
         own-files
         provided-module
         own-prefix
         own-forms
         omitted-forms
         locate
         (struct-out instance)
         instantiate
         own-paths
         provided-path
         path-named
         run-program)

;; `files` are as the target gives them, the graded one first. `units` fills as files are needed.
;; `skipped` has the places of the set-up expressions that fail or are mere experiments.
;; `companions` has a thunk for the code of each of a suite's modules, which lie beside the files.
(struct submission (files mode trace? units [skipped #:mutable] [companions #:mutable]))

;; `names` has a thunk for each of the graded file's own names.
(struct instance (submission folder path names))

(define (main-unit this) (hash-ref (submission-units this) 0))
(define (submission-source this) (unit-source (main-unit this)))
(define (submission-forms this) (unit-forms (main-unit this)))

(define (file-at this index) (list-ref (submission-files this) index))
(define (provided? file) (hash-ref file 'provided))

;; The files that are instantiated for a case. The others are only required by these.
(define (roots this)
  (if (memq (submission-mode this) '(scenarios suite))
      (cons 0 (remv 0 (indexes-where (submission-files this) (λ (file) (not (provided? file))))))
      '(0)))

(define (own-forms this)
  (append-map (λ (index) (unit-forms (hash-ref (submission-units this) index))) (roots this)))

(define (submission-structs this)
  (for*/list ([index (length (submission-files this))]
              [found (in-value (hash-ref (submission-units this) index #f))]
              #:when (unit? found)
              [entry (filter-map constructor-of (unit-forms found))])
    entry))

;; The graded file's forms that may set something up on the student's machine, and do not run here.
(define (omitted-forms this)
  (filter (λ (it)
            (and (not (form-defect it))
                 (case (form-kind it)
                   [(main-module) #t]
                   [(expression constant values)
                    (if (own-definitions? (submission-source this))
                        (eq? (form-kind it) 'expression)
                        (member (form-place it) (submission-skipped this)))]
                   [else #f])))
          (submission-forms this)))

(define (locate this place)
  (hasheq 'file (hash-ref (file-at this (place->file-index place)) 'name)
          'line (place->line place)))

(define (load-submission files mode trace? limits)
  (define this (submission files mode trace? (make-hasheqv) '() (hash)))
  (define folder (fresh-folder this))
  (for ([index (roots this)])
    (module-declared? (path-in folder this index) #t))
  ;; One that cannot be compiled is reported by whatever requires it.
  (for ([index (if (eq? mode 'scenarios) (indexes-where files provided?) '())])
    (with-handlers ([exn:fail? void])
      (module-declared? (path-in folder this index) #t)))
  (if (eq? mode 'program)
      (prepare-program this)
      (prepare-calls this limits))
  this)

;; Where fresh copies of the files can be required from.
(define (fresh-folder this)
  (new-folder (λ (parts) (code-of this parts))))

(define (path-in folder this index)
  (module-in folder (hash-ref (file-at this index) 'module)))

(define (path-of this index)
  (path-in (fresh-folder this) this index))

;; Students' file systems ignore case, and an LMS flattens folders.
(define (index-of-file this parts)
  (define (index-by key)
    (index-where (submission-files this)
                 (λ (file)
                   (equal? (key (regexp-split #rx"/" (hash-ref file 'module))) (key parts)))))
  (or (index-by values) (index-by (λ (parts) (string-foldcase (last parts))))))

(define (code-of this parts)
  (define index (index-of-file this parts))
  (if index
      (unit-code (hash-ref! (submission-units this) index (λ () (compile-unit this index))))
      ((hash-ref (submission-companions this) (last parts) (λ () (λ () #f))))))

;; `file` is as the target gives it.
(define (file->source file [name (hash-ref file 'name)] [mend values])
  (define (field key) (let ([value (hash-ref file key #f)]) (and (string? value) value)))
  (remember-original! name (field 'original))
  (define (read-all in) (car (regexp-match #rx#".*" in)))
  (define text (bytes->string/utf-8 (call-with-input-file (field 'text) read-all)))
  (read-source name (mend text) (field 'header) (string->symbol (field 'fallback))))

(define (compile-unit this index [forms #f])
  (define file (file-at this index))
  (define source (file->source file))
  (define mode
    (cond [(eq? (submission-mode this) 'program) 'program]
          [(zero? index) 'calls]
          [else (if (provided? file) 'program 'library)]))
  (define probes (and (not (provided? file)) (if (submission-trace? this) 'trace 'steps)))
  (parameterize ([current-module-declare-name #f]
                 [current-export-prefix (and probes
                                             (eq? (submission-mode this) 'suite)
                                             (own-prefix (hash-ref file 'module)))])
    (if forms
        (compile-file source index mode probes forms)
        (compile-file source index mode probes))))

;; ---- Calls

(define most-set-up-steps 50000000)
(define cheap-set-up-steps 200000)

(define (start this)
  (define folder (fresh-folder this))
  (define paths (map (λ (index) (path-in folder this index)) (roots this)))
  (define handed (offered (make-hasheq) '()))
  (parameterize ([current-offered handed])
    (for ([path paths])
      (dynamic-require path #f)))
  (values (instance this folder (car paths) (offered-names handed))
          (reverse (offered-set-ups handed))))

;; `trials` gives the places of further set-up expressions to leave out.
(define (instantiate this trials)
  (define-values (fresh set-ups) (start this))
  (define skipped (if (null? set-ups) '() (append (trials) (submission-skipped this))))
  (for ([set-up set-ups] #:unless (member (car set-up) skipped))
    (uncounted (* 2 most-set-up-steps) (cdr set-up)))
  fresh)

;; Tries the module once. What fails here is left out for good.
(define (prepare-calls this limits)
  (define deadline (+ (current-process-milliseconds) (/ (budget-cpu-ms limits) 2)))
  (define (limited thunk)
    (define time-left (max 50 (- deadline (current-process-milliseconds))))
    (run-limited (struct-copy budget limits [steps most-set-up-steps] [cpu-ms time-left])
                 thunk
                 (λ (raised)
                   (hasheq 'place (last-place)
                           'message (if (exn? raised) (exn-message raised) "it raises a value")))))
  (start-libraries this)
  (define set-ups (limited (λ () (let-values ([(fresh set-ups) (start this)]) set-ups))))
  (cond [(stopped? set-ups)
         (set-aside! this (stopped-fields set-ups))
         (prepare-calls this limits)]
        [else
         (set-submission-skipped!
          this
          (for/list ([set-up set-ups]
                     #:unless (eq? (limited (λ () (worth-repeating? (cdr set-up)))) #t))
            (car set-up)))]))

;; Long work that gives or prints a result is an experiment, though it may fill a table on the way.
(define (worth-repeating? set-up)
  (define before (steps-left))
  (define console (make-console 1000000 #t))
  (define results
    (parameterize ([current-output-port (console-out console)]) (call-with-values set-up list)))
  (or (< (- before (steps-left)) cheap-set-up-steps)
      (and (andmap void? results) (equal? (take-bytes! console) #""))))

(define (set-aside! this fields)
  (define place (hash-ref fields 'place #f))
  (define message (hash-ref fields 'message "its definition does not finish"))
  (define index (and place (place->file-index place)))
  (define forms
    (and place
         (break-line (unit-forms (hash-ref (submission-units this) index))
                     (place->line place) message)))
  (unless forms
    (error message))
  (define-values (folder _name _folder?) (split-path (path-of this index)))
  (hash-set! (submission-units this)
             index
             (parameterize ([current-load-relative-directory folder])
               (compile-unit this index forms))))

;; A library that was stopped while it started would be broken for every later case.
(define (start-libraries this)
  (for ([found (hash-values (submission-units this))])
    (start-imports (unit-code found))))

(define (start-imports code)
  (for* ([phase (module-compiled-imports code)]
         #:when (eqv? (car phase) 0)
         [import (cdr phase)])
    (define-values (path base) (module-path-index-split import))
    (when (or (symbol? path) (and (pair? path) (eq? (car path) 'lib)))
      (dynamic-require path #f)))
  (for-each start-imports
            (append (module-compiled-submodules code #t) (module-compiled-submodules code #f))))

;; ---- Scenarios

(define (path-for fresh index)
  (path-in (instance-folder fresh) (instance-submission fresh) index))

(define (own-paths fresh)
  (map (λ (index) (path-for fresh index)) (roots (instance-submission fresh))))

;; That of the provided file that defines the name, or #f.
(define (provided-path fresh name)
  (define this (instance-submission fresh))
  (for*/first ([index (indexes-where (submission-files this) provided?)]
               [found (in-value (hash-ref (submission-units this) index #f))]
               #:when (and found (memq name (append-map form-names (unit-forms found)))))
    (path-for fresh index)))

;; That of the file which a `require` means, or #f.
(define (path-named fresh name only-provided?)
  (define this (instance-submission fresh))
  (define index (index-of-file this (regexp-split #rx"/" name)))
  (and index (or (not only-provided?) (provided? (file-at this index))) (path-for fresh index)))

;; ---- Suites

;; The relative module path and the unit of each of the student's files.
(define (own-files this)
  (for/list ([index (roots this)])
    (cons (hash-ref (file-at this index) 'module) (hash-ref (submission-units this) index))))

(define (provided-module this name)
  (define index (index-of-file this (regexp-split #rx"/" name)))
  (and index (provided? (file-at this index)) (hash-ref (file-at this index) 'module)))

;; Files may require one another, so each needs a prefix that no other has.
(define (own-prefix module)
  (string->symbol (format "own ~a " module)))

;; ---- Programs

;; A program with a broken step would print something other than what its author meant.
(define (prepare-program this)
  (define forms (submission-forms this))
  (define steps (filter (λ (it) (memq (form-kind it) '(expression main-module))) forms))
  (define broken (findf form-defect steps))
  (define name (source-name (submission-source this)))
  (cond [broken (apply halt! (defect-fields (submission-source this) #f (form-defect broken)))]
        [(and (null? steps) (not (ormap form-defect forms)) (not (ormap constant? forms)))
         (halt! 'outcome "blocked"
                'kind "no-main"
                'message (format "~a only defines things: it has no top-level expression to run"
                                 name))]
        [else (start-libraries this)]))

(define (constant? this)
  (eq? (form-kind this) 'constant))

;; As `racket FILE` does.
(define (run-program this)
  (define path (path-of this 0))
  (define (run-submodule name)
    (when (module-declared? `(submod ,path ,name) #t)
      (dynamic-require `(submod ,path ,name) #f)))
  (module-declared? path #t)
  (run-submodule 'configure-runtime)
  (dynamic-require path #f)
  (run-submodule 'main))
