#lang racket/base
;; Reads a submitted file one form at a time, so that text which cannot be read costs only itself.

(provide (struct-out source)
         (struct-out unreadable)
         read-source
         teaching?
         own-definitions?
         with-reader-of
         read-complaint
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

;; Whether `define` may mean more than it does in Racket, as where it is typed or lazy.
(define (own-definitions? file)
  (and (source-foreign? file) (not (memq (source-language file) plain-schemes))))

(define plain-schemes
  '(racket racket/base scheme scheme/base mzscheme r5rs r5rs/main sicp eopl eopl/eopl plai
    plai/main))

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
                             (read-complaint item))
                 (read-on (port-at text (with-reader-of language
                                          (λ () (resume-at text start language))))))])))

(define (read-complaint failure)
  (regexp-replace #rx"^.*?read-syntax: " (exn-message failure) ""))

;; An indented definition is the next form too, unless it belongs to the broken one: it comes
;; before that one's body, or has brackets closed after it, or repeats a top-level name.
(define (resume-at text start language)
  (define limit (next-form text start))
  (define stretch (substring text 0 limit))
  (define from (if (teaching? language) start (end-of-inner-definitions stretch start)))
  (or (for/first ([found (regexp-match-positions* indented-definition stretch from
                                                  #:match-select values)]
                  #:unless (regexp-match? #px"^#[|]" text start)
                  #:unless (regexp-match? #px"#;\\s*$" text start (caar found))
                  #:unless (defined-in-first-column? text
                                                     (substring text (caadr found) (cdadr found)))
                  #:when (closes-nothing-earlier? stretch (caar found)))
        (add1 (caar found)))
      limit))

(define indented-definition
  #px"\n[ \t]+[(](?:define[^\\s()]*|struct)[\\s(]+([^\\s()]+)")

(define (defined-in-first-column? text name)
  (regexp-match? (pregexp (format "(?m:^)[(]define[\\s(]+~a[\\s)]" (regexp-quote name))) text))

;; The forms that can be read from `position` on, and the error that ends them, or #f.
(define (read-until-error text position)
  (define port (port-at text position))
  (let read-on ([items '()])
    (define item (with-handlers ([exn:fail:read? values]) (read-syntax 'text port)))
    (if (syntax? item)
        (read-on (cons item items))
        (values (reverse items) (and (exn? item) item)))))

;; A later form may be left open as well, and is dealt with in its turn.
(define (closes-nothing-earlier? text position)
  (define-values (items problem) (read-until-error text position))
  (or (not problem)
      (and (exn:fail:read:eof? problem) (regexp-match? #rx"to close" (exn-message problem)))))

(define (end-of item)
  (+ (sub1 (syntax-position item)) (syntax-span item)))

;; Outside the teaching languages a body may open with definitions of its own. This is where they
;; end in the unclosed form at `start`, or in the innermost unclosed form that is part of it.
(define (end-of-inner-definitions text start)
  (cond [(regexp-match? #px"^[(\\[]" text start)
         (define-values (items problem) (read-until-error text (add1 start)))
         (define-values (own others) (split-at-body items))
         (define (after items) (if (null? items) (add1 start) (end-of (car (reverse items)))))
         (if (and problem (not (ormap definition? others)))
             (let ([inner (skip-comments text (after items))])
               (if (and (pair? others) (regexp-match? #px"^[(]define" text inner))
                   (after own)
                   (end-of-inner-definitions text inner)))
             (after own))]
        [else start]))

(define (definition? item)
  (syntax-case item ()
    [(head . _) (and (identifier? #'head)
                     (regexp-match? #rx"^(define|struct$)" (symbol->string (syntax-e #'head))))]
    [_ #f]))

;; The parts of a form up to its header, with the definitions that follow, and then the others.
;; With no body in sight, it was swallowed by the first definition that has parts to spare.
(define (split-at-body items)
  (define header
    (syntax-case (datum->syntax #f items) ()
      [(head name _ . _) (and (eq? (syntax-e #'head) 'let) (identifier? #'name)) 3]
      [(head _ . _) (memq (syntax-e #'head) '(define lambda λ let let* letrec when unless)) 2]
      [_ 1]))
  (define (has-body? item) (and (definition? item) (> (length (or (syntax->list item) '())) 3)))
  (let split ([own '()] [others items])
    (if (and (pair? others)
             (or (< (length own) header)
                 (and (definition? (car others))
                      (not (and (has-body? (car own)) (andmap definition? others))))))
        (split (cons (car others) own) (cdr others))
        (values (reverse own) others))))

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
