#lang racket/base
;; The ports that the student's code reads and prints to.

(require "meter.rkt")

(provide discarding-port make-console make-unattended-console)

(define (output-port take!)
  (make-output-port 'stdout
                    always-evt
                    (λ (bytes start end non-blocking? breakable?)
                      (take! bytes start end) (- end start))
                    void))

(define (discarding-port)
  (output-port void))

(define (refusing-port)
  (make-input-port 'stdin (λ (_) (halt! 'outcome "input")) #f void))

;; As `make-console`, for a call. Only the first `room` bytes that it prints are kept, if any.
(define (make-unattended-console room)
  (define printed (open-output-bytes))
  (define (print! bytes start end)
    (write-bytes bytes printed start (min end (+ start (- room (file-position printed))))))
  (if room
      (values (refusing-port)
              (output-port print!)
              (λ () (hasheq 'stdout (bytes->string/utf-8 (get-output-bytes printed) #\?))))
      (values (refusing-port) (discarding-port) hasheq)))

;; A program's input and output, and a function that gives the reply's fields for them.
(define (make-console input limit)
  (define printed (open-output-bytes))
  (define untyped (open-input-string input))
  (define line (open-input-bytes #""))
  (define typed-at '())
  (define (print! bytes start end)
    (write-bytes bytes printed start end)
    (when (> (file-position printed) limit)
      (halt! 'outcome "output")))
  (define (read! buffer)
    (when (and (eof-object? (peek-byte line)) (not (eof-object? (peek-byte untyped))))
      (set! line (open-input-bytes (car (regexp-match #rx#"[^\n]*\n?" untyped))))
      (set! typed-at (cons (file-position printed) typed-at)))
    (read-bytes-avail!* buffer line))
  (values (make-input-port 'stdin read! #f void)
          (output-port print!)
          (λ ()
            (hasheq 'stdout (bytes->string/utf-8 (get-output-bytes printed) #\?)
                    'typed_at (reverse typed-at)))))
