#lang racket/base
;; Decides which of the names in a file of tests are the submission's, provided or not.

(require racket/list
         racket/string
         "forms.rkt"
         "modules.rkt"
         "source.rkt"
         "submission.rkt"
         "suite-files.rkt"
         "tests.rkt")

(provide (struct-out linking)
         (struct-out export)
         link-suite-file)

;; `taken` has an `export` for each name that is the submission's, and `lacking` the name that it
;; should have had for each that it has not. `set-aside` are the file's own forms that give way.
;; `doubtful` are the names that could be the submission's or the language's. `located` gives what
;; a `require` is to ask for, or #f if that is one of the submission's files.
(struct linking (taken lacking set-aside doubtful located))

;; `public?` is true if the file provides it, or provides nothing at all.
(struct export (module name provided? public?))

;; `folder` holds a copy of the submission.
(define (link-suite-file file files submission folder students?)
  (define forms (suite-file-forms file))
  (define language (source-language (suite-file-source file)))
  (define located (locator file files submission))
  (define find-export (export-finder submission folder))
  (define specs (filter-not located (filter-map spec-of forms)))
  (define set-aside (yielding forms submission students? (null? specs)))
  (define displaced (append-map form-names set-aside))
  (define defined (append-map names-made-by (remq* set-aside forms)))
  (define in-language (for/hasheq ([name (exported-names language)]) (values name #t)))
  (define synonyms (struct-synonyms set-aside submission))
  (define taken (make-hasheq))
  (define lacking (make-hasheq))
  (define doubtful '())
  (for ([word (remove-duplicates (append displaced (suite-file-words file)) eq?)]
        #:unless (or (memq word defined) (memq word never-taken)))
    (define asked (ormap (λ (spec) (asked-by spec word)) specs))
    (define name (if asked (asking-name asked) word))
    (define found (find-export (hash-ref synonyms name name) (and asked (asking-file asked))))
    (define certain? (or (memq word displaced) (and asked (asking-by-name? asked))))
    (cond [(or certain? (not (hash-ref in-language word #f)))
           (cond [found (hash-set! taken word found)]
                 ;; A teaching language refuses a call of an unknown name before `#%top` sees it.
                 [(or certain? (teaching? language)) (hash-set! lacking word name)])]
          [(and found asked)
           (when (export-public? found)
             (hash-set! taken word found))
           (unless (or (export-provided? found) students?)
             (set! doubtful (cons word doubtful)))]))
  (linking taken lacking set-aside doubtful located))

;; No exercise asks for these, and the tests would not be tests without them.
(define never-taken
  (append teaching-checks
          '(define define-values define-syntax define-struct lambda λ quote require provide begin
            dynamic-require #%top)))

;; A teaching language refuses to define a struct if any of its names is in use.
(define (names-made-by this)
  (define made (constructor-of this))
  (define (setter field) (string->symbol (format "set-~a-~a!" (car made) field)))
  (define (signature ending)
    (string->symbol (string-append (string-replace (string-titlecase (format "~a" (car made))) "-" "")
                                   ending)))
  (append (form-names this)
          (if made (list* (car made) (signature "") (signature "Of") (map setter (cddr made))) '())))

(define (spec-of this)
  (and (eq? (form-kind this) 'require) (form-syntax this) (cadr (syntax->datum (form-syntax this)))))

;; ---- What a `require` means

(define (base-name path)
  (string-foldcase (regexp-replace #rx"[.]ss$" (last (regexp-split #rx"[/\\]" path)) ".rkt")))

;; Any file that is neither the suite's nor provided is the submission's, whatever it is called.
(define ((locator file files submission) spec)
  (define others (remq file files))
  (let/ec submitted
    (define (locate-file path)
      (define (named? other) (equal? (base-name (suite-file-name other)) (base-name path)))
      (define (at-path? other) (and (named? other) (string-suffix? path (suite-file-name other))))
      (cond [(equal? (base-name path) "lib-grade.rkt") 'fairmark/gradescope]
            [(or (findf at-path? others) (findf named? others)) => suite-file-module]
            [(provided-module submission path) => (λ (module) `(file ,module))]
            [else (submitted #f)]))
    (let locate ([part spec])
      (cond [(string? part) (locate-file part)]
            [(not (and (list? part) (> (length part) 1))) part]
            [(equal? part '(submod "..")) '(only-in racket/base)]
            [(memq (car part) '(lib planet)) part]
            [(eq? (car part) 'file) (locate (cadr part))]
            [(and (eq? (car part) 'submod) (member (cadr part) '("." ".."))) part]
            [else (map locate part)]))))

;; `by-name?` is true if the word can only be meant for this file.
(struct asking (name file by-name?))

;; What a `require` of the submission would bind the word to, or #f.
(define (asked-by spec word)
  (define (by-name inner name)
    (define found (asked-by inner name))
    (and found (struct-copy asking found [by-name? #t])))
  (define (listed)
    (for/or ([entry (cddr spec)] #:when (eq? word (last (flatten entry))))
      (by-name (cadr spec) (car (flatten entry)))))
  (case (and (list? spec) (> (length spec) 1) (car spec))
    [(#f) (and (string? spec) (asking word spec #f))]
    [(only-in) (listed)]
    [(rename-in) (or (listed) (and (not (memq word (flatten spec))) (asked-by (cadr spec) word)))]
    [(except-in) (and (not (memq word (cddr spec))) (asked-by (cadr spec) word))]
    [(prefix-in)
     (define-values (text prefix) (values (symbol->string word) (format "~a" (cadr spec))))
     (and (string-prefix? text prefix)
          (by-name (last spec) (string->symbol (substring text (string-length prefix)))))]
    [else (ormap (λ (inner) (asked-by inner word)) (cdr spec))]))

;; ---- What the submission has

;; What a file provides comes before what it defines, since it may be renamed or have a contract.
(define (export-finder submission folder)
  (define tables
    (for/list ([own (own-files submission)])
      (define module (car own))
      (define prefix (symbol->string (own-prefix module)))
      (define names (exported-names (module-in folder module)))
      (define provided (filter-not (λ (name) (string-prefix? (symbol->string name) "own ")) names))
      (define table (make-hasheq))
      (for ([name names] #:when (string-prefix? (symbol->string name) prefix))
        (hash-set! table
                   (string->symbol (substring (symbol->string name) (string-length prefix)))
                   (export module name #f (null? provided))))
      (for ([name provided])
        (hash-set! table name (export module name #t #t)))
      (cons module table)))
  (λ (name path)
    (define (named? entry) (and path (equal? (base-name (car entry)) (base-name path))))
    (ormap (λ (entry) (hash-ref (cdr entry) name #f)) (append (filter named? tables) tables))))

;; Data must be built with the structs of the code under test, so tests that stand by themselves
;; give theirs up. A student's tests give up their own solution too, and keep their examples.
(define (yielding forms submission students? standalone?)
  (define theirs (own-forms submission))
  (define names (append-map form-names theirs))
  (define functions (filter (λ (this) (eq? (form-kind this) 'function)) theirs))
  (define used-by-functions (append-map (compose1 hash-keys (reach theirs)) functions))
  (define (mere-example? name)
    (not (or (memq name used-by-functions)
             (for/or ([stx (filter-map form-syntax forms)]) (under-test? name (syntax->datum stx))))))
  (define (yields? this)
    (define shared (filter (λ (name) (memq name names)) (form-names this)))
    (and (pair? shared)
         (case (form-kind this)
           [(struct) (or students? standalone?)]
           [(constant values) (and students? (not (andmap mere-example? shared)))]
           [else students?])))
  (filter yields? forms))

;; It is called, or is made an object of, or is itself the value that a check looks at.
(define (under-test? name datum)
  (and (list? datum)
       (pair? datum)
       (or (eq? (car datum) name)
           (and (pair? (cdr datum))
                (eq? (cadr datum) name)
                (symbol? (car datum))
                (not (eq? (car datum) 'check-satisfied))
                (or (test-word? (car datum)) (memq (car datum) '(new make-object instantiate))))
           (ormap (λ (part) (under-test? name part)) datum))))

;; Where a struct gives way to one of the same name and size, its other functions go by position.
(define (struct-synonyms set-aside submission)
  (for*/hasheq ([mine (filter constructor-of set-aside)]
                [theirs (filter constructor-of (own-forms submission))]
                #:when (eq? (car (constructor-of mine)) (car (constructor-of theirs)))
                #:when (= (length (form-names mine)) (length (form-names theirs)))
                [pair (map cons (form-names mine) (form-names theirs))]
                #:unless (memq (car pair) (form-names theirs))
                ;; Outside the teaching languages, a struct's name makes one and matches one too.
                #:when (or (not (eq? (car pair) (car (constructor-of mine))))
                           (teaching? (source-language (submission-source submission)))))
    (values (car pair) (cdr pair))))
