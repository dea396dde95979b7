#lang racket/base
;; Gives each test a key and a name, and quotes the suite's text.

(require racket/list
         racket/string
         "forms.rkt"
         "source.rkt"
         "suite-files.rkt")

(provide make-index
         heading-for
         heading-at-line
         numbered
         quotation
         quoted-symbols
         has-key?)

(define longest-name 100)
(define longest-quotation 300)

;; `files` has each file by the name in its sites, and `parts` what `quotable-parts` gives.
(struct index (files parts))

(define (make-index files)
  (index (for/hash ([file files]) (values (source-name (suite-file-source file)) file))
         (for*/hash ([file files] [(site part) (quotable-parts file)]) (values site part))))

(define (part-at this site)
  (define found (hash-ref (index-parts this) site #f))
  (and found (car found)))

(define (file-of this stx)
  (hash-ref (index-files this) (syntax-source stx)))

(define (text-of this stx limit)
  (define file (suite-file-source (file-of this stx)))
  (define start (sub1 (syntax-position stx)))
  ;; Enough to fill the limit, however it is indented.
  (define end (min (string-length (source-text file)) (+ start (min (syntax-span stx) (* 8 limit)))))
  (abridged (substring (source-text file) start end) limit))

(define (abridged text limit)
  (define line (string-normalize-spaces text))
  (if (> (string-length line) limit) (string-append (substring line 0 limit) " ...") line))

(define (quotation this site)
  (define found (hash-ref (index-parts this) site #f))
  (and found (text-of this (cdr found) longest-quotation)))

(define (quoted-symbols this site)
  (define found (hash-ref (index-parts this) site #f))
  (if found (symbols-in (cdr found)) '()))

;; `step` is the site of the form that is running. A test that is written elsewhere, in a helper or
;; a macro, goes by that. `name` is #f for a check that has none.
;; A student's test is named only by words of their file.
(define (heading-for this suites name site step students?)
  (define around (part-at this step))
  (define own (part-at this site))
  (define stx (if (and own (or (not around) (within? own around))) own around))
  (define label (or name (format "~a" (or (and stx (head-of stx)) "test"))))
  (define shown (or name (if stx (text-of this (subject-of stx) longest-name) label)))
  (define (part text) (abridged text longest-name))
  (heading (if stx (suite-file-name (file-of this stx)) "")
           (map part (append suites (list label)))
           (string-join (map part (append (if students? '() suites) (list shown))) " > ")
           (if stx (syntax-line stx) 1)))

(define (heading-at-line this source line)
  (heading (suite-file-name (hash-ref (index-files this) source))
           '("test")
           (format "The test on line ~a" line)
           line))

(define (heading file path name line)
  (hasheq 'key (format "~a::~a[~a]" file (string-join path "::") line) 'name name 'line line))

;; The call that a check looks at, if there is one.
(define (subject-of stx)
  (syntax-case stx ()
    [(check subject . _)
     (and (regexp-match? #px"^check-(?!exn|not-exn)" (format "~a" (head-of stx))) (head-of #'subject))
     #'subject]
    [_ stx]))

;; For one of several tests that the same text makes.
(define (numbered this number)
  (hash-set* this
             'key (regexp-replace #rx"\\]$" (hash-ref this 'key) (format ".~a]" number))
             'name (format "~a #~a" (hash-ref this 'name) number)))

;; Whether the test with this key is written in the form at `site`.
(define (has-key? this site key)
  (define stx (part-at this site))
  (define line (regexp-match #px"\\[(\\d+)[.\\d]*\\]$" key))
  (and stx
       line
       (string-prefix? key (format "~a::" (suite-file-name (file-of this stx))))
       (<= (syntax-line stx) (string->number (cadr line)) (last-line stx))))

(define (last-line stx)
  (define parts (syntax->list stx))
  (or (and (pair? parts) (last-line (last parts))) (syntax-line stx)))
