#lang racket/base
;; DrRacket's editor format, in which a file with a comment box or a picture is saved.
;; Run as a program, this prints the text of such a file, with each box on the one line that
;; DrRacket counts it as, and a name in place of each picture.

(provide picture-number picture remember-original!)

(define originals (make-hash))
(define pictures (make-hash))

(define (remember-original! name path)
  (hash-set! originals name path))

(define (picture-number name)
  (define found (regexp-match #px"^«image-(\\d+)»$" (symbol->string name)))
  (and found (string->number (cadr found))))

;; Pictures need the drawing library, so a file's are decoded only when one is used.
(define (picture name number)
  (define (decode-pictures)
    (let-values ([(text found) (decode (hash-ref originals name))]) found))
  (list-ref (hash-ref! pictures name decode-pictures) (sub1 number)))

;; The text, and the pictures in its order.
(define (decode path)
  (define (library module name) (dynamic-require module name))
  (define found '())
  (define (text-of port in-comment?)
    (define out (open-output-string))
    (for ([item (in-port read-char-or-special port)])
      (display (if (char? item) item (special->text item in-comment?)) out))
    (get-output-string out))
  (define (as-comment box)
    (one-line-comment (text-of ((library 'racket/class 'dynamic-send) box 'get-content-port) #t)))
  (define (special->text item in-comment?)
    (cond [(and (special-comment? item) (box? (special-comment-value item)))
           (as-comment (special-comment-value item))]
          [(special-comment? item) " "]
          [(number? item) item]
          [(and (syntax? item) (number? (syntax-e item))) (syntax-e item)]
          [(box? item) (as-comment item)]
          [in-comment? "«image»"]
          [else (set! found (cons item found))
                (format " «image-~a» " (length found))]))
  (define (box? item)
    ((library 'racket/class 'is-a?) item (library 'wxme/editor 'editor%)))
  (define text
    (parameterize ([(library 'wxme 'unknown-extensions-skip-enabled) #t])
      (call-with-input-file path (λ (in) (text-of ((library 'wxme 'wxme-port->port) in) #f)))))
  (values text (reverse found)))

(define (one-line-comment text)
  (define inert (regexp-replace* #rx"#(?=[|])|[|](?=#)" text "& "))
  (format "#| ~a |#" (regexp-replace* #rx"\n" inert " ¶ ")))

(module+ main
  (define-values (text _) (decode (vector-ref (current-command-line-arguments) 0)))
  (display text))
