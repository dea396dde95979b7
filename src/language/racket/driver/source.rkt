#lang racket/base
;; Reads a submitted file one form at a time, so that text which cannot be read costs only itself.

(provide (struct-out source)
         (struct-out unreadable)
         read-source
         teaching?
         with-reader-of
         source-excerpt)

;; `name` is the student's own path. `language` is a module path. `items` are syntax objects and
;; `unreadable`s. A `foreign?` language has a reader or a module body of its own.
(struct source (name text language teachpacks items foreign?))

;; `start` is the text from where the form begins to the end of that line.
(struct unreadable (start line message))

(define teaching-languages
  '(("htdp/bsl" . lang/htdp-beginner)
    ("htdp/bsl+" . lang/htdp-beginner-abbr)
    ("htdp/isl" . lang/htdp-intermediate)
    ("htdp/isl+" . lang/htdp-intermediate-lambda)
    ("htdp/asl" . lang/htdp-advanced)))

(define plain-languages '("racket" "racket/base" "scheme" "scheme/base"))

(define (teaching? language)
  (and (memq language (map cdr teaching-languages)) #t))

(define (with-reader-of language thunk)
  (parameterize ([read-decimal-as-inexact (not (teaching? language))]
                 [read-accept-dot (not (teaching? language))])
    (thunk)))

;; `header` is the line that DrRacket hides, or #f. `fallback` serves a file that names no language.
(define (read-source name text header fallback)
  (define start (skip-comments text 0))
  (define (read-from position language teachpacks)
    (source name text language teachpacks (read-items name text position language) #f))
  (define (read-headed header-port position)
    (define-values (language teachpacks case-sensitive?) (read-header header-port))
    (parameterize ([read-case-sensitive case-sensitive?])
      (read-from (position) language teachpacks)))
  (cond [header (read-headed (open-input-string header) (λ () 0))]
        [(regexp-match? #px"^#reader\\s*\\(lib\\s*\"htdp-" text start)
         (define port (port-at text start))
         (read-headed port (λ () (offset-of port)))]
        [(regexp-match #px"^#lang[ \t]+([^\\s;]+)" text start)
         => (λ (line)
              (define end (+ start (string-length (car line))))
              (cond [(assoc (cadr line) teaching-languages)
                     => (λ (known) (read-from end (cdr known) '()))]
                    [(member (cadr line) plain-languages)
                     (read-from end (string->symbol (cadr line)) '())]
                    [else (read-foreign name text)]))]
        [(regexp-match? #px"^(#reader|#!|\\(module\\s)" text start) (read-foreign name text)]
        [else (read-from 0 fallback '())]))

(define (read-header port)
  (regexp-match #rx"#reader" port)
  (define reader (cadr (read port)))
  (define table (read port))
  (define (setting key default) (cond [(assq key table) => cadr] [else default]))
  (values (string->symbol (string-append "lang/" (regexp-replace #rx"-reader[.].*" reader "")))
          (setting 'teachpacks '())
          (setting 'read-case-sensitive #t)))

(define (read-foreign name text)
  (define whole
    (parameterize ([read-accept-reader #t] [read-accept-lang #t])
      (read-syntax name (port-at text 0))))
  (syntax-case whole ()
    [(_ _ language form ...)
     (let ([forms (syntax-case #'(form ...) ()
                    [((head inner ...)) (eq? (syntax-e #'head) '#%module-begin) #'(inner ...)]
                    [forms #'forms])])
       (source name text (syntax->datum #'language) '() (syntax->list forms) #t))]))

(define (read-items name text position language)
  (let read-on ([port (port-at text position)])
    (define before (offset-of port))
    (define item
      (with-handlers ([exn:fail:read? values])
        (with-reader-of language (λ () (read-syntax name port)))))
    (cond [(eof-object? item) '()]
          [(syntax? item) (cons item (read-on port))]
          [else
           (define start (skip-comments text before))
           (cons (unreadable (car (regexp-match #rx"[^\n]*" text start))
                             (line-at text start)
                             (regexp-replace #rx"^.*?read-syntax: " (exn-message item) ""))
                 (read-on (port-at text (next-form text start))))])))

;; DrRacket indents all but top-level forms, so a bracket in the first column opens the next one.
;; A comment that is never closed runs to the end.
(define (next-form text position)
  (define found
    (and (not (regexp-match? #rx"^#[|]" text position))
         (regexp-match-positions #rx"\n[(]" text position)))
  (if found (add1 (caar found)) (string-length text)))

(define (skip-comments text position)
  (define found (regexp-match-positions #px"^(?:\\s+|;[^\n]*|#\\|.*?\\|#)" text position))
  (if found (skip-comments text (cdar found)) position))

(define (line-at text position)
  (add1 (for/sum ([char (in-string text 0 position)]) (if (char=? char #\newline) 1 0))))

(define (port-at text position)
  ;; A port counts CR LF as one position, which would put every later offset out.
  (define port (open-input-string (regexp-replace* #rx"\r" (substring text position) " ")))
  (port-count-lines! port)
  (set-port-next-location! port (line-at text position) 0 (add1 position))
  port)

(define (offset-of port)
  (define-values (line column position) (port-next-location port))
  (sub1 position))

(define (source-excerpt file form)
  (define start (sub1 (syntax-position form)))
  (define text (source-text file))
  (substring text start (min (string-length text) (+ start (syntax-span form)))))
