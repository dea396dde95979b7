#lang racket/base
;; Takes any of the student's data apart and prints it in their own constructors.

(require racket/list)

(provide student-inspector
         current-structs
         (struct-out shape)
         shape-of
         parts-of
         show)

;; Code run under this inspector has no opaque structs, as far as this module is concerned.
(define grader-inspector (current-inspector))
(define student-inspector (make-inspector))

;; For each struct that the student defines: its name, its constructor's, and its fields'.
(define current-structs (make-parameter '()))

;; What values that are built alike have in common. Such values have `equal?` ids. `build` takes
;; the parts as arguments. `fields` has a name or #f for each part.
(struct shape (id constructor fields build))

(define pair-shape (shape 'pair 'cons '(#f #f) cons))
(define mutable-pair-shape (shape 'mutable-pair 'mcons '(#f #f) mcons))
(define box-shape (shape 'box 'box '(#f) box))

(define (shape-of value)
  (cond [(pair? value) pair-shape]
        [(mpair? value) mutable-pair-shape]
        [(box? value) box-shape]
        [(vector? value)
         (shape (vector-length value) 'vector (make-list (vector-length value) #f) vector)]
        [(hash? value) (hash-shape value)]
        [(layout-of value) => layout-shape]
        [else #f]))

(define (parts-of value)
  (cond [(pair? value) (list (car value) (cdr value))]
        [(mpair? value) (list (mcar value) (mcdr value))]
        [(box? value) (list (unbox value))]
        [(vector? value) (vector->list value)]
        [(hash? value) (map (λ (key) (hash-ref value key)) (ordered-keys value))]
        [(layout-of value)
         => (λ (found) (for/list ([read-field (layout-readers found)]) (read-field value)))]
        [else '()]))

(define (ordered-keys table)
  (sort (hash-keys table) string<? #:key show #:cache-keys? #t))

(define (hash-shape table)
  (define keys (ordered-keys table))
  (define (build . parts)
    (define pairs (map cons keys parts))
    (if (immutable? table)
        (foldl (λ (pair built) (hash-set built (car pair) (cdr pair))) (hash-clear table) pairs)
        (let ([built (hash-copy-clear table)])
          (for ([pair pairs]) (hash-set! built (car pair) (cdr pair)))
          built)))
  (shape keys 'hash (map (λ (key) (format "~a" key)) keys) build))

(struct layout (shape readers))
(define layouts (make-ephemeron-hasheq))

(define (layout-of value)
  (and (not (or (number? value) (boolean? value) (null? value) (symbol? value) (procedure? value)))
       (let ([type (visible-type value)])
         (and type (hash-ref! layouts type (λ () (describe type)))))))

;; Setting the parameter is the only way to say which inspector is asking.
(define as-grader (parameterize ([current-inspector grader-inspector]) (current-parameterization)))

(define (visible-type value)
  (call-with-parameterization
   as-grader
   (λ () (let-values ([(type skipped?) (struct-info value)]) (and (not skipped?) type)))))

;; The teaching languages add an automatic field, which is left out. Objects are not data.
(define (describe type)
  (define known (current-structs))
  (parameterize ([current-inspector grader-inspector])
    (let climb ([level type] [readers '()] [fields '()] [own-name #f])
      (define-values (name count automatic access mutate immutables super skipped?)
        (struct-type-info level))
      (define declared (assq name known))
      (define all-readers (append (build-list count (λ (i) (λ (value) (access value i)))) readers))
      (define all-fields
        (append (if (and declared (= (length (cddr declared)) count))
                    (cddr declared)
                    (make-list count #f))
                fields))
      (define constructor
        (or own-name (if declared (cadr declared) (string->symbol (format "make-~a" name)))))
      (cond [(or skipped? (regexp-match? #rx"^object:" (symbol->string name))) #f]
            [super (climb super all-readers all-fields constructor)]
            [else (layout (shape type constructor all-fields (struct-type-make-constructor type))
                          all-readers)]))))

;; Source text for a value, cut off after `limit` characters.
(define (show value [limit 600])
  (define out (open-output-string))
  (let/ec stop
    (define (emit text)
      (write-string text out)
      (when (> (file-position out) limit)
        (write-string " ..." out)
        (stop (void))))
    (define (emit-call head arguments)
      (emit (format "(~a" head))
      (for ([argument arguments]) (emit " ") (emit-value argument))
      (emit ")"))
    (define (emit-value value)
      (cond [(and (pair? value) (list? value)) (emit-call 'list value)]
            [(hash? value)
             (emit-call 'hash (append-map list (ordered-keys value) (parts-of value)))]
            [(shape-of value) => (λ (found) (emit-call (shape-constructor found) (parts-of value)))]
            [else (emit (show-atom value))]))
    (emit-value value))
  (get-output-string out))

(define (show-atom value)
  (cond [(boolean? value) (if value "#true" "#false")]
        [(or (symbol? value) (null? value)) (format "'~s" value)]
        [(void? value) "(void)"]
        ;; An anonymous function is named after a place in a folder that differs between runs.
        [(procedure? value)
         (let ([name (format "~a" (object-name value))])
           (if (regexp-match? #px":\\d+:|^#f$" name) "(lambda ...)" name))]
        [else (format "~s" value)]))
